package source

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/disk/disktest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// enterCharts makes a repository with the charts that the releases of these tests name.
func enterCharts(t *testing.T) {
	t.Helper()
	disktest.Enter(t, files{
		"charts/a/Chart.yaml": "", "charts/a/values.yaml": "", "charts/a/prod.yaml": "from: chart",
		"vendor/db/Chart.yaml": "", "env/prod.yaml": "from: env", "../secret.yaml": "",
	})
}

// readTexts reads each text as a file: 0.yaml, 1.yaml and so on.
func readTexts(texts ...string) ([]Target, error) {
	var given []model.File
	for i, text := range texts {
		given = append(given, model.File{Path: fmt.Sprintf("%d.yaml", i), Data: []byte(text)})
	}
	local := map[string]string{"repo/db@1.0.0": "vendor/db", "https://example.com/cache": "vendor/db"}
	return ReadFiles(given, Options{LocalCharts: local, Namespace: "default", FileSize: 1000})
}

// releaseTest gives files, and what is wanted of their stacks.
type releaseTest struct {
	texts []string
	// releases holds a part of what describe says of each release, and skipped a part of each reason.
	releases, skipped []string
	err               string
}

func describe(job model.Job, r model.Release) string {
	text := fmt.Sprintf("%s: %s/%s %s wait=%s jobs=%t after=%v", job.Name, r.Namespace, r.Name, r.Chart, r.Wait, r.WaitForJobs, r.After)
	for _, file := range r.Values.Files {
		place := fmt.Sprint(file.LineOffset)
		if file.Synthetic {
			place = "?"
		}
		text += fmt.Sprintf(" %s+%s(%s)", file.Path, place, strings.Join(strings.Fields(string(file.Data)), " "))
	}
	text += fmt.Sprintf(" set=%v string=%v", r.Values.Set, r.Values.SetString)
	for _, argument := range r.Values.SetFile {
		key, label, _ := strings.Cut(argument, "=")
		text += fmt.Sprintf(" %s<%s", key, r.Values.FileContents[label])
	}
	return text + fmt.Sprintf(" partial=%t deployer=%s", r.PartialValues, r.Deployer)
}

func runReleaseTests(t *testing.T, tests map[string]releaseTest) {
	t.Helper()
	enterCharts(t)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			targets, err := readTexts(test.texts...)
			if test.err != "" {
				disktest.WantError(t, err, test.err)
				return
			}
			disktest.Must(t, err)
			var releases, skipped []string
			for _, target := range targets {
				for _, release := range target.Job.Releases {
					releases = append(releases, describe(target.Job, release))
				}
				for _, item := range target.Skipped {
					skipped = append(skipped, item.Reason)
				}
			}
			holds(t, test.releases, releases)
			holds(t, test.skipped, skipped)
		})
	}
}

func TestReadFiles(t *testing.T) {
	a, b := fluxRelease("a", ""), fluxRelease("b", "dependsOn: [{name: a}]")
	runReleaseTests(t, map[string]releaseTest{
		"manifests": {texts: []string{"kind: Pod"}, releases: []string{"deployer=kubectl"}},
		"another group's Application": {
			texts:    []string{"apiVersion: app.k8s.io/v1beta1\nkind: Application\nspec: {of: argoproj.io/v1alpha1}"},
			releases: []string{"deployer=kubectl"},
		},
		"empty":         {texts: []string{"\n"}, err: "0.yaml is empty"},
		"values":        {texts: []string{"replicas: 2"}, err: "a values file goes after -f"},
		"kustomization": {texts: []string{"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization"}, skipped: []string{"Kustomize is not run"}},
		"UTF-16":        {texts: []string{disktest.UTF16(a)}, releases: []string{"apps/a"}},
		"a list":        {texts: []string{"kind: List\nitems:\n- " + strings.ReplaceAll(a[4:], "\n", "\n  ")}, releases: []string{"apps/a"}},
		"one stack from several files": {
			texts:    []string{b, a},
			releases: []string{"Flux releases in 0.yaml: apps/a", "Flux releases in 0.yaml: apps/b charts/a wait=true jobs=true after=[0]"},
		},
		"a stack for each deployer": {texts: []string{a + argoApplication("a", "", "path: charts/a")}, releases: []string{"Flux releases", "Argo CD releases"}},
		"a stack for each cluster": {
			texts:    []string{a + fluxRelease("b", "kubeConfig: {secretRef: {name: far}}")},
			releases: []string{"0.yaml: apps/a", "0.yaml for far: apps/b"},
		},
		"a stack for each environment": {texts: []string{a, b, a, b}, releases: []string{"0.yaml: apps/a", "0.yaml: apps/b", "2.yaml: apps/a", "2.yaml: apps/b"}},
		"one name twice":               {texts: []string{a + fluxRelease("b", "releaseName: a")}, releases: []string{"apps/a"}, skipped: []string{`also named "a"`}},
		"other objects":                {texts: []string{a + "---\nkind: Pod\n---\nkind: Namespace"}, releases: []string{"apps/a"}, skipped: []string{"other objects (Pod)"}},
		"a cycle":                      {texts: []string{fluxRelease("a", "dependsOn: [{name: b}]") + b}, err: "apps/a needs apps/b needs apps/a"},
		"bad YAML":                     {texts: []string{a + "\tvalues: {}"}, err: "0.yaml:8: YAML is indented with spaces"},
		"a wrong type":                 {texts: []string{fluxRelease("a", "dependsOn: b")}, err: "0.yaml:7: this value has the wrong type"},
	})
}

// TestStacksKeepEveryNeed checks, on random graphs, that After is exactly what a release needs, directly or not.
func TestStacksKeepEveryNeed(t *testing.T) {
	enterCharts(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		const count = 8
		reach := make([][]string, count)
		entries := make([]string, count)
		for i := range count {
			var needs []string
			for j := range i {
				if random.IntN(3) == 0 {
					needs = append(needs, fmt.Sprint("r", j))
					reach[i] = append(append(reach[i], fmt.Sprint("r", j)), reach[j]...)
				}
			}
			chart := []string{"charts/a", "charts/a", "remote/x"}[random.IntN(3)]
			entries[i] = fmt.Sprintf("- {name: r%d, chart: %s, needs: [%s]}\n", i, chart, strings.Join(needs, ","))
		}
		random.Shuffle(count, func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		targets, err := readTexts("releases:\n" + strings.Join(entries, ""))
		disktest.Must(t, err)
		releases := targets[0].Job.Releases
		for i, release := range releases {
			var want []int
			for j, other := range releases {
				if slices.Contains(reach[release.Name[1]-'0'], other.Name) {
					want = append(want, j)
				}
			}
			equal(t, want, release.After)
			if len(want) > 0 && slices.Max(want) >= i {
				t.Fatalf("%s comes before what it needs", release.Name)
			}
		}
	}
}

func FuzzInlineValues(f *testing.F) {
	f.Add("values:\n  a: 1\n# note\n  b: |\n    text\nnext: 2\n")
	f.Add("x: &x {a: yes}\nvalues: {<<: *x, b: [*x]}\n")
	f.Add("values: &v\n  a: *v\n")
	f.Fuzz(func(t *testing.T, text string) {
		documents, err := disk.Documents("f", []byte(text))
		if err != nil || len(documents) == 0 {
			return
		}
		node := field(documents[0], "values")
		d := &declared{}
		if (&releaseReader{}).addInlineValues(d, model.File{Data: []byte(text)}, node) != nil || len(node.Content) == 0 {
			return
		}
		for _, file := range d.Values.Files {
			if lines := strings.Count(text, "\n"); !file.Synthetic && file.LineOffset+strings.Count(string(file.Data), "\n") > lines {
				t.Errorf("%q at line %d runs past the file's %d lines", file.Data, file.LineOffset, lines)
			}
		}
	})
}
