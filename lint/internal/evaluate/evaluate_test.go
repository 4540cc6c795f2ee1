package evaluate

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/values"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\n"

func newEvaluator(t *testing.T) *Evaluator {
	t.Helper()
	rules, err := policy.New(nil, nil)
	testfiles.Must(t, err)
	return New(t.Context(), Options{Rules: rules, Parser: new(manifest.Parser), At: func(string) {}, IsIgnored: func(model.ValueSource) bool { return false }})
}

// releaseOf returns the release demo of a chart with one template.
func releaseOf(t *testing.T, template string) Release {
	t.Helper()
	overrides, err := values.New(model.Values{})
	testfiles.Must(t, err)
	loaded, refused := render.Load(testfiles.Loaded(testfiles.Files{"templates/a.yaml": template}), model.Limits{}.WithDefaults(), false)
	if refused != nil {
		t.Fatal(refused)
	}
	return Release{Release: model.Release{Name: "demo", Namespace: "default", Chart: "c"}, Loaded: Chart{Chart: loaded}, Overrides: overrides}
}

func caseOf(releases ...Release) *Case {
	return &Case{Releases: releases, Kube: kube.Version{Minor: kube.NewestMinor}}
}

// findingsOf gives the rule and the step of each finding under the newest Helm 3.
func findingsOf(t *testing.T, e *Evaluator, c *Case) (found []string) {
	t.Helper()
	r, err := e.Evaluate(c, helmver.Newest(3))
	testfiles.Must(t, err)
	for _, f := range r.Findings {
		if !f.Unknown {
			found = append(found, fmt.Sprint(f.Rule, " ", f.Step))
		}
	}
	return found
}

func TestVersionsThatBehaveAlikeShareARender(t *testing.T) {
	for template, renders := range map[string]int{fmt.Sprintf(configMap, "a"): 1, fmt.Sprintf(configMap, `{{ dig "a" "b" dict }}`): 2} {
		e, c := newEvaluator(t), caseOf(releaseOf(t, template))
		for _, helm := range helmver.All() {
			r, err := e.Evaluate(c, helm)
			testfiles.Must(t, err)
			testfiles.Equal(t, []bool{true, renders > 1 && !helm.Has(helmver.FuncsDig)}, []bool{r.Helm == helm, r.Failed()})
		}
		if e.Renders() > 2*renders {
			t.Errorf("%d renders of %q", e.Renders(), template)
		}
	}
}

func TestCasesShareAnAnalysisOnlyIfTheirValuesHaveNoPartInIt(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {serviceAccountName: demo-api, containers: [{name: a, image: a}]}\n"
	e, release := newEvaluator(t), releaseOf(t, pod)
	with := func(text string) *Result {
		release.Assignments = []values.Assignment{{Path: model.Path{"unread"}, Value: text}}
		r, err := e.Evaluate(caseOf(release), helmver.Newest(3))
		testfiles.Must(t, err)
		return r
	}
	// A value that spells the account's name out shows that the user brings it.
	first, second, naming := with("a"), with("b"), with("demo-api")
	testfiles.Equal(t, []bool{true, false}, []bool{second.Cluster == first.Cluster, naming.Cluster == first.Cluster})
	testfiles.Equal(t, []bool{true, false}, []bool{second.Facts.Needs[0].ChartMadeName, naming.Facts.Needs[0].ChartMadeName})
}

func TestTheFollowUpIsAnUpgrade(t *testing.T) {
	e, c := newEvaluator(t), caseOf(releaseOf(t, fmt.Sprintf(configMap, `{{ ternary "BAD" "good" .Release.IsUpgrade }}`)))
	c.FollowUp = true
	testfiles.Equal(t, []string{"name/invalid 1"}, findingsOf(t, e, c))
	renders := e.Renders()
	testfiles.Equal(t, nil, findingsOf(t, e, c.WithoutFollowUp()))
	testfiles.Equal(t, renders, e.Renders())
}

func TestAnInstalledReleaseGetsNoFindings(t *testing.T) {
	c := caseOf(releaseOf(t, fmt.Sprintf(configMap, "OLD")), releaseOf(t, fmt.Sprintf(configMap, "NEW")))
	c.Installed = 1
	testfiles.Equal(t, []string{"name/invalid 1"}, findingsOf(t, newEvaluator(t), c))
}

func TestAPlaceholderCausesNoFinding(t *testing.T) {
	release := releaseOf(t, fmt.Sprintf(configMap, `{{ required "give a name" .Values.name }}_`))
	release.TakesPlaceholders = true
	e, c := newEvaluator(t), caseOf(release)
	testfiles.Must(t, e.SupplyPlaceholders(c, helmver.Newest(3)))
	set, _ := values.Arguments(c.Last().Assignments)
	testfiles.Equal(t, []string{"name=placeholder"}, set)
	testfiles.Equal(t, nil, findingsOf(t, e, c))

	given := c.Clone()
	given.Last().Assignments = []values.Assignment{{Path: model.Path{"name"}, Value: "placeholder"}}
	testfiles.Equal(t, []string{"name/invalid 0"}, findingsOf(t, e, given))
}

func TestHelmRepeatsOnlyTheFilesThatAreNew(t *testing.T) {
	e, release := newEvaluator(t), releaseOf(t, "")
	release.Loaded.Chart, _ = render.Load(testfiles.Loaded(testfiles.Files{
		"templates/same.yaml":     fmt.Sprintf(configMap, "same"),
		"templates/included.yaml": fmt.Sprintf(configMap, "included"),
		"templates/new.yaml":      fmt.Sprintf(configMap, `{{ .Release.Name }}-{{ include (print .Template.BasePath "/incl" "uded.yaml") . | len }}`),
	}), model.Limits{}.WithDefaults(), false)
	helm := helmver.Newest(3)
	testfiles.Must(t, e.CheckEmulator(caseOf(release), []helmver.Version{helm}))
	release.Name = "other"
	r, err := e.render(caseOf(release), helm)
	testfiles.Must(t, err)
	testfiles.Equal(t, 1, len(e.withoutConfirmed(r.Steps[0].Rendered).Files))
	agreed, err := e.confirmRender(r.Steps[0].Rendered, helm, "c")
	testfiles.Must(t, err)
	testfiles.Equal(t, true, agreed)
}
