package config

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

const sample = `version: 1
helm: ["3", "3.10"]
kubeVersion: "1.30"
cluster: {nodes: 2, loadBalancer: false, storageBinding: none}
wait: legacy
limits: {timeout: 30s, memory: 2Gi}
charts:
  - charts/plain
  - path: charts/edge/
    explore: false
    valueSets:
      metal: {values: [env/metal.yaml], set: [replicas=2]}
stacks:
  platform:
    - {release: edge, chart: charts/edge, wait: false, waitForJobs: true}
localCharts: {repo/db: vendor/db}
rules: {name/empty: "off"}
ignore:
  - {rule: rollout/host-port, chart: charts/edge, object: Deployment/edge, reason: a spare node}
`

var sampleConfig = &Config{
	Path:         "ci/config.yaml",
	Helm:         []string{"3", "3.10"},
	KubeVersions: []string{"1.30"},
	Cluster:      model.Cluster{Nodes: 2, LoadBalancer: model.Absent, StorageBinding: model.NoStorageClass},
	Options:      ReleaseOptions{Wait: model.WaitLegacy},
	Limits:       model.Limits{Timeout: 30 * time.Second, Memory: 2 << 30},
	Charts: []Chart{{Path: Path{Name: "ci/charts/plain"}}, {
		Path:        Path{Name: "ci/charts/edge"},
		Exploration: Exploration{Explore: new(false)},
		ValueSets:   []ValueSet{{Name: "metal", Values: Values{Files: []Path{{Name: "ci/env/metal.yaml"}}, Set: []string{"replicas=2"}}}},
	}},
	Stacks: []Stack{{"platform", []Release{{
		Chart:   Path{Name: "ci/charts/edge"},
		Options: ReleaseOptions{ReleaseName: "edge", Wait: model.WaitFalse, WaitForJobs: new(true)},
	}}}},
	LocalCharts: map[string]string{"repo/db": "ci/vendor/db"},
	Levels:      []Level{{Rule: "name/empty", Severity: Off}},
	Ignores:     []Ignore{{Rule: "rollout/host-port", Chart: "ci/charts/edge", Kind: "Deployment", Name: "edge", Reason: "a spare node"}},
}

func TestEveryFormReadsAlike(t *testing.T) {
	asJSON, err := yaml.YAMLToJSON([]byte(sample))
	testfiles.Must(t, err)
	for name, text := range map[string]string{
		"plain":           sample,
		"unquoted":        strings.ReplaceAll(sample, `"`, ""),
		"JSON":            string(asJSON),
		"JSON with tabs":  strings.ReplaceAll(string(asJSON), `,"`, ",\n\t\""),
		"Windows":         "\ufeff" + strings.NewReplacer("\n", "\r\n", "env/", `env\`).Replace(sample),
		"UTF-16":          testfiles.UTF16(sample),
		"markers":         "# ours\n---\n" + sample + "---\n",
		"YAML 1.1":        strings.NewReplacer("false", "no", `"off"`, "false").Replace(sample),
		"one for a list":  strings.ReplaceAll(sample, "[replicas=2]", "replicas=2"),
		"anchors, merged": "x-base: &base {wait: true, waitForJobs: true}\n" + strings.ReplaceAll(sample, "waitForJobs: true", "<<: *base"),
	} {
		t.Run(name, func(t *testing.T) {
			testfiles.Enter(t, testfiles.Files{"ci/config.yaml": text})
			got, err := Load(workspace.New(testfiles.View(t)), "ci/config.yaml")
			testfiles.Must(t, err)
			noLines := cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".Line" }, cmp.Ignore())
			if diff := cmp.Diff(sampleConfig, got, cmpopts.IgnoreUnexported(Config{}), noLines); diff != "" {
				t.Error(diff)
			}
		})
	}
}

var faults = map[string]string{
	"version: 1\nstakcs: {}":                        `c.yaml:2: unknown key "stakcs": did you mean "stacks"?`,
	"kubeversion: '1.30'":                           `did you mean "kubeVersion"?`,
	"charts:\n- path: a\n  valuesets: {}":           `c.yaml:3: unknown key "valuesets": did you mean "valueSets"?`,
	"version: 2":                                    "reads version 1",
	"helm:\n- 3\n- 2.17":                            `c.yaml:3: unknown Helm version "2.17"`,
	"kubeVersion: latest":                           "not a Kubernetes version",
	"wait: maybe":                                   "use one of true, false, legacy",
	"explore: 1":                                    `expected true or false, found "1"`,
	"cluster: {nodes: 0}":                           "expected a whole number from 1",
	"cluster: [nodes]":                              "expected a map, found a list",
	"cluster: {storageBinding: later}":              `unknown storage binding "later"`,
	"limits: {memory: lots}":                        "expected a size",
	"limits: {memory: 9999999999999999Gi}":          "expected a size",
	"limits: {timeout: 30}":                         "expected a time",
	"releaseName: Edge":                             "no release name",
	"namespace: a.b":                                "no namespace",
	"wait: true\nwait: false":                       `c.yaml:2: key "wait" is already set on line 1`,
	"rules: {name/empty: fatal}":                    `unknown level "fatal"`,
	"rules: {name/empty: }":                         `unknown level ""`,
	"ignore:\n- rule: name/empty":                   `c.yaml:2: key "reason" is required`,
	"ignore:\n- {rule: a/b, reason: }":              `key "reason" is required`,
	"ignore:\n- {rule: a/b, reason: ' '}":           "expected text",
	"ignore:\n- {rule: a/b, object: x}":             "expected Kind/name",
	"charts:\n-\n- a":                               `key "path" is required`,
	"charts: [{path: a, valueSets: {s: {set: a}}}]": "expected key=value",
	"charts: ['oci://example.com/a']":               "cannot make chartguard use the network",
	"stacks: {a: []}":                               `stack "a" has no releases`,
	"stacks: {a: [{chart: c}]}":                     `key "release" is required`,
	"localCharts: {a: }":                            "needs the path",
	"wait: true\n---\nwait: false":                  "c.yaml:3: a config is one YAML document",
	"cluster:\n\tnodes: 1":                          "c.yaml:2: YAML is indented with spaces",
	"just text":                                     "expected a map",
	"cluster: &a {<<: *a}":                          "merges itself",
	"x-a: &a [" + strings.Repeat("a=1,", 999) + "]\nx-b: &b {release: r, chart: c, set: *a}\nstacks: {s: [" + strings.Repeat("*b,", 999) + "]}": "expand to too much",
}

func TestFaults(t *testing.T) {
	for text, want := range faults {
		t.Run(want, func(t *testing.T) {
			_, err := parse(workspace.New(testfiles.View(t)), "c.yaml", []byte(text))
			testfiles.WantError(t, err, want)
		})
	}
}

func TestValueSetsKeepTheirOrder(t *testing.T) {
	c, err := parse(workspace.New(testfiles.View(t)), "c.yaml", []byte("charts: [{path: a, valueSets: {z: , a: {}, m: {set: [a=1]}}}]"))
	testfiles.Must(t, err)
	var names string
	for _, set := range c.Charts[0].ValueSets {
		names += set.Name
	}
	if names != "zam" {
		t.Errorf("got %q", names)
	}
}

func TestCheckRules(t *testing.T) {
	ids := []string{"api/invalid", "name/empty", "name/long", "rollout/host-port", "wait/hook"}
	for text, want := range map[string]string{
		"rules:\n  name/emty: note":               `c.yaml:2: unknown rule "name/emty": did you mean "name/empty"?`,
		"ignore:\n- reason: r\n  rule: host-port": `c.yaml:3: unknown rule "host-port": did you mean "rollout/host-port"?`,
	} {
		c, err := parse(workspace.New(testfiles.View(t)), "c.yaml", []byte(text))
		testfiles.Must(t, err)
		testfiles.WantError(t, c.CheckRules(ids), want)
	}
}

func TestLoadLooksUpwards(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{".chartguard.yaml": "charts: [charts/a]", "charts/a/values.yaml": ""})
	c, err := Load(workspace.New(model.View{Root: testfiles.Path(t, "charts")}), "")
	testfiles.Must(t, err)
	if c.Path != "../.chartguard.yaml" || c.Charts[0].Path.Name != "a" {
		t.Errorf("got %q with chart %q", c.Path, c.Charts[0].Path.Name)
	}
}

func TestLinksStayInTheRepository(t *testing.T) {
	for name, files := range map[string]testfiles.Files{
		"the config":         {".chartguard.yaml": "-> ../outside"},
		"a named file":       {".chartguard.yaml": "baseline: link", "link": "-> ../outside"},
		"a pattern's match":  {".chartguard.yaml": "files: ['*.yml']", "link.yml": "-> ../outside"},
		"a file in a folder": {".chartguard.yaml": "policies: [p]", "p/link.rego": "-> ../../outside"},
	} {
		t.Run(name, func(t *testing.T) {
			files["../outside"] = ""
			testfiles.Enter(t, files)
			c, err := Load(workspace.New(testfiles.View(t)), "")
			if err == nil {
				_, err = c.ReadFiles(100)
			}
			if err == nil {
				_, err = c.ReadPolicies(100)
			}
			testfiles.WantError(t, err, "leads out of the repository")
		})
	}
}

func TestReadPolicies(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{
		".chartguard.yaml": "policies: [p, p/a.rego]", "empty.yaml": "\npolicies: [q]",
		"p/a.rego": "a", "p/a_test.rego": "", "p/lib/b.rego": "b", "q/README.md": "",
	})
	c, err := Load(workspace.New(testfiles.View(t)), "")
	testfiles.Must(t, err)
	got, err := c.ReadPolicies(100)
	testfiles.Must(t, err)
	if diff := cmp.Diff([]model.File{{Path: "p/a.rego", Data: []byte("a")}, {Path: "p/lib/b.rego", Data: []byte("b")}}, got); diff != "" {
		t.Error(diff)
	}
	c, err = Load(workspace.New(testfiles.View(t)), "empty.yaml")
	testfiles.Must(t, err)
	_, err = c.ReadPolicies(100)
	testfiles.WantError(t, err, "empty.yaml:2: q holds no .rego file")
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	for text := range faults {
		if len(text) < 200 {
			f.Add([]byte(text))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := parse(workspace.New(testfiles.View(t)), "c.yaml", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "c.yaml:") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		for _, chart := range c.Charts {
			if chart.Path.Name == "" {
				t.Error("a chart has no path")
			}
		}
		for _, ignore := range c.Ignores {
			if ignore.Rule == "" || ignore.Reason == "" {
				t.Errorf("incomplete ignore %+v", ignore)
			}
		}
	})
}
