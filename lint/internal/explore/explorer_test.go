package explore

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// explorerOf returns an explorer that starts from a chart's defaults.
func explorerOf(t *testing.T, files testfiles.Files) *Explorer {
	t.Helper()
	rules, err := policy.New(nil, nil)
	testfiles.Must(t, err)
	overrides, err := values.New(model.Values{})
	testfiles.Must(t, err)
	loaded, _ := render.Load(testfiles.Loaded(files), model.Limits{}.WithDefaults(), false)
	evaluator := evaluate.New(t.Context(), evaluate.Options{Rules: rules, Parser: new(manifest.Parser), At: func(string) {}})
	run := func(c *evaluate.Case) *evaluate.Result {
		result, err := evaluator.Evaluate(c, helmver.Newest(3))
		testfiles.Must(t, err)
		return result
	}
	release := evaluate.Release{Release: model.Release{Name: "demo", Namespace: "shop", Chart: "c"}, Loaded: evaluate.Chart{Chart: loaded}, Overrides: overrides}
	return New(evaluator, run(&evaluate.Case{Releases: []evaluate.Release{release}, Kube: kube.Version{Minor: kube.NewestMinor}, FollowUp: true}), emulator.NewCoverage())
}

// exploreAll returns the arguments of each setting that is tried alone, in the order in which they are tried.
func exploreAll(t *testing.T, defaults, template string) (tried []string) {
	t.Helper()
	explorer := explorerOf(t, chartOf(defaults, template))
	for next := explorer.Next(1, 1); len(next) > 0; next = explorer.Next(1, 1) {
		outcome, err := explorer.Try(next[0], helmver.Newest(3))
		testfiles.Must(t, err)
		explorer.Observe(outcome)
		set, setJSON := values.Arguments(next[0].assignments())
		tried = append(tried, strings.Join(append(set, setJSON...), " "))
	}
	return tried
}

func TestWhatIsTried(t *testing.T) {
	for name, test := range map[string]struct {
		defaults, template string
		want               []string
	}{
		"a toggle inside a toggle": {"{a: false, b: false}", "{{ if .Values.a }}{{ if .Values.b }}{{ end }}{{ end }}", []string{"a=true", "a=true b=true"}},
		"a compared text":          {"{mode: one}", `{{ if eq .Values.mode "two" }}{{ else if eq .Values.mode "null" }}{{ end }}`, []string{"mode=two"}},
		"the release's namespace":  {"{watchNamespaces: []}", "{{ range .Values.watchNamespaces }}# {{ . }}{{ end }}", []string{"watchNamespaces[0]=shop"}},
		"a key that nothing reads": {"{a: false}", "# nothing", nil},
		"the user's own object":    {"{existingClaim: false}", "{{ if .Values.existingClaim }}{{ end }}", nil},
	} {
		t.Run(name, func(t *testing.T) { testfiles.Equal(t, test.want, exploreAll(t, test.defaults, test.template)) })
	}
}

func TestShortestKeepsExactlyWhatIsNeeded(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		var all, needed Variant
		for i := range 1 + random.IntN(60) {
			s := setting{Assignment: values.Assignment{Path: model.Path{fmt.Sprint("k", i)}, Value: true}}
			if all.settings = append(all.settings, s); i == 0 || random.IntN(12) == 0 && len(needed.settings) < maxReproducer {
				needed.settings = append(needed.settings, s)
			}
		}
		found, isShort := shortest(all, func(kept Variant) bool {
			return !slices.ContainsFunc(needed.settings, func(s setting) bool { return !kept.has(s.Assignment) })
		})
		testfiles.Equal(t, fmt.Sprint(needed.name(), true), fmt.Sprint(found.name(), isShort))
	}
}
