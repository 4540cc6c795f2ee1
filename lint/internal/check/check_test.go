package check

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/explore"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

func finding(name string, severity model.Severity) evaluate.Finding {
	return evaluate.Finding{Finding: &policy.Finding{Severity: severity}, Identity: model.Identity{Rule: "a/b", Name: name}}
}

func resultOf(valueSet string) *evaluate.Result {
	return &evaluate.Result{Case: &evaluate.Case{ValueSet: valueSet}, Helm: helmver.Newest(3)}
}

func TestOneCauseKeepsItsGravestCaseAndAllValueSets(t *testing.T) {
	var found collector
	found.addDeclared(resultOf("one"), finding("", model.Warning))
	found.addDeclared(resultOf("two"), finding("", model.Error))
	m := found.addDeclared(resultOf("three"), finding("", model.Note))
	testfiles.Equal(t, "1 error two [one two three]", fmt.Sprint(len(found.findings), " ", m.Severity, " ", m.result.Case.ValueSet, " ", m.valueSets))
}

func TestWhatIsNewToExploring(t *testing.T) {
	var declared, latent collector
	testfiles.Equal(t, true, declared.isNew(finding("a", model.Warning)))
	declared.addDeclared(resultOf("one"), finding("a", model.Warning))
	latent.addLatent(explore.Latent{Result: resultOf("one"), Finding: finding("a", model.Warning)})
	testfiles.Equal(t, false, declared.isNew(finding("a", model.Error)))
	testfiles.Equal(t, true, latent.isNew(finding("a", model.Error)))
	testfiles.Equal(t, false, latent.isNew(finding("a", model.Warning)))
	testfiles.Equal(t, false, latent.isNew(finding("renamed", model.Error)))
}

func TestInParallelReturnsTheFirstError(t *testing.T) {
	testfiles.WantError(t, evaluate.InParallel(100, func(index int) error {
		if index >= 40 {
			return fmt.Errorf("index %d", index)
		}
		return nil
	}), "index 40")
}

func TestAJobUpgradesFromARevision(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ntype: %s\n# chartguard:ignore a/b why\n"
	testfiles.Enter(t, testfiles.Files{"c/Chart.yaml": testfiles.Chart("c"), "c/templates/a.yaml": fmt.Sprintf(secret, "old")})
	testfiles.Git(t, "init -b main", "add .", "commit -m one")
	testfiles.Write(t, testfiles.Files{"c/templates/a.yaml": fmt.Sprintf(secret, "new")})
	revision, err := workspace.New(testfiles.View(t)).FindRevision(t.Context(), "main")
	testfiles.Must(t, err)
	result := Jobs(t.Context(), []model.Job{{
		Task: model.TaskLint, View: testfiles.View(t), Releases: []model.Release{{Name: "demo", Namespace: "default", Chart: "c"}},
		UpgradeFrom: "c", Base: &model.Base{Revision: revision}, Helm: []string{"3"}, Limits: model.Limits{}.WithDefaults(),
	}}, func(string) {})[0]
	testfiles.Equal(t, "", result.Failure)
	var got []string
	for _, sourced := range result.Findings {
		got = append(got, fmt.Sprint(sourced.Finding.Rule, " ", sourced.Finding.Location.File, ":", sourced.Finding.Location.Line))
	}
	testfiles.Equal(t, []string{"rollout/immutable-field c/templates/a.yaml:4"}, got)
	// The old chart's comment is nobody's to remove.
	testfiles.Equal(t, 1, len(result.Directives))
}
