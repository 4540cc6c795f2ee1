package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/conceal"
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

const (
	configMap  = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	secretHead = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
	deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: a, labels: {release: 'c-{{ .Chart.Version }}'}}
spec:
  selector: {matchLabels: {%s}}
  template:
    metadata: {labels: {%[1]s}, annotations: {%s}}
    spec: {containers: [{name: web, image: '%s'}]}
`
)

// upgrade returns the objects that change from version 1.0.0 of a template to version 2.0.0.
func upgrade(t *testing.T, before, after string, options Options) []model.ComparedObject {
	t.Helper()
	versions, err := kube.ParseVersions("")
	testfiles.Must(t, err)
	c := &evaluate.Case{Installed: 1, Kube: versions[0]}
	for i, template := range []string{before, after} {
		chart, fault := render.Load(testfiles.Loaded(testfiles.Files{
			"Chart.yaml": fmt.Sprintf("{apiVersion: v2, name: c, version: %d.0.0}", i+1), "templates/a.yaml": template,
			"values.yaml": fmt.Sprintf("{password: made-up-%d, token: made-up-token}", i+1),
		}), model.Limits{}.WithDefaults(), false)
		if fault != nil {
			t.Fatal(fault)
		}
		overrides, _ := values.New(model.Values{})
		c.Releases = append(c.Releases, evaluate.Release{Release: model.Release{Name: "demo", Namespace: "web", Chart: "c"}, Loaded: evaluate.Chart{Chart: chart}, Overrides: overrides})
	}
	rules, err := policy.New(nil, nil)
	testfiles.Must(t, err)
	e := evaluate.New(t.Context(), evaluate.Options{Rules: rules, Parser: new(manifest.Parser), At: func(string) {}, IsIgnored: func(model.ValueSource) bool { return false }})
	r, err := e.Evaluate(c, helmver.Newest(4))
	testfiles.Must(t, err)
	if r.Failed() {
		t.Fatal(r.Steps[0].Faults, r.Steps[1].Faults)
	}
	changes, err := Changes(e, conceal.New(e, nil, false), r.Steps, r.Helm, options)
	testfiles.Must(t, err)
	return Describe(r, 1, changes, options)
}

// changedLines returns those of all objects, without their indentation.
func changedLines(objects []model.ComparedObject) string {
	var lines []string
	for _, o := range objects {
		for line := range strings.Lines(o.Diff) {
			if line[0] == '+' || line[0] == '-' {
				lines = append(lines, line[:1]+strings.TrimSpace(line[1:]))
			}
		}
	}
	return strings.Join(lines, " | ")
}

func TestWhatIsRandomHidesNoChange(t *testing.T) {
	const kept = `{{ $old := (lookup "v1" "Secret" "web" "a").data }}` + secretHead + `data: {a: {{ $old.a | default (randAlpha 12 | b64enc) }}}`
	drawn := secretHead + "data: {a: {{ randAlpha 12 | b64enc }}}"
	for name, c := range map[string][3]string{
		"a date alone":         {configMap + `data: {a: "at {{ now }}"}`, configMap + `data: {a: "at {{ now }}"}`, ""},
		"a drawn Secret alone": {drawn, drawn, ""},
		"a line beside a date": {configMap + `data: {a: "at {{ now }}\nold\n"}`, configMap + `data: {a: "at {{ now }}\nnew\n"}`, "-old | +new"},
		"a word beside a draw": {configMap + `data: {a: "old {{ uuidv4 }}"}`, configMap + `data: {a: "new {{ uuidv4 }}"}`, "-a: old (random) | +a: new (random)"},
		"a word encoded with a draw": {
			configMap + `data: {a: {{ print "old" uuidv4 | b64enc }}}`, configMap + `data: {a: {{ print "new" uuidv4 | b64enc }}}`, "-a: (random) | +a: (random, changed)",
		},
		"a word in a Secret with a draw": {
			secretHead + `data: {a: {{ print "old " uuidv4 | b64enc }}}`, secretHead + `data: {a: {{ print "new " uuidv4 | b64enc }}}`, "-a: (hidden) | +a: (hidden, changed)",
		},
		"a set value becomes random": {secretHead + "data: {a: YWJj}", drawn, "-a: (hidden) | +a: (random)"},
		"a random value is set":      {drawn, secretHead + "data: {a: YWJj}", "-a: (random) | +a: (hidden)"},
		"what any upgrade alters":    {configMap + "data: {a: r{{ .Release.Revision }}}", configMap + "data: {a: r{{ .Release.Revision }}}", ""},
		"a hashed password":          {configMap + `data: {a: {{ bcrypt .Values.password }}}`, configMap + `data: {a: {{ bcrypt .Values.password }}}`, "-a: (random) | +a: (random, changed)"},
		"a draw that is looked up":   {kept, kept, ""},
		"a draw is no longer kept":   {kept, drawn, "-a: (hidden) | +a: (random)"},
		"a random name":              {strings.Replace(configMap, "a}", "'a-{{ randAlpha 5 | lower }}'}", 1), strings.Replace(configMap, "a}", "'a-{{ randAlpha 5 | lower }}'}", 1), ""},
	} {
		if got := changedLines(upgrade(t, c[0], c[1], Options{})); got != c[2] {
			t.Errorf("%s: got %q, want %q", name, got, c[2])
		}
	}
}

func TestEachDifferenceButANullIsAChange(t *testing.T) {
	for name, c := range map[string][3]string{
		"a null":         {"data: {a: b}", "data: {a: b, c: null}", ""},
		"the key order":  {"data: {a: b, c: d}", "data: {c: d, a: b}", ""},
		"an empty map":   {"spec: {a: []}", "spec: {a: [{}]}", "-a: [] | +a: | +- {}"},
		"a type":         {"data: {a: '1'}", "data: {a: 1}", `-a: "1" | +a: 1`},
		"the last break": {`data: {a: "b\nc"}`, `data: {a: "b\nc\n"}`, "-a: |- | +a: |"},
		"an item's end":  {"spec: [{a: b, c: d}]", "spec: [{a: b}, {c: d}]", "-c: d | +- c: d"},
	} {
		if got := changedLines(upgrade(t, configMap+c[0], configMap+c[1], Options{})); got != c[2] {
			t.Errorf("%s: got %q, want %q", name, got, c[2])
		}
	}
}

func TestASecretIsMarkedWhereItChanges(t *testing.T) {
	template := configMap + `data: {a: "login {{ .Values.token | b64enc }} --key={{ .Values.password }}", b: {{ .Values.token }}}`
	testfiles.Equal(t, "-a: login (hidden) --key=(hidden) | +a: login (hidden) --key=(hidden, changed)", changedLines(upgrade(t, template, template, Options{})))
	testfiles.Equal(t, true, strings.HasSuffix(changedLines(upgrade(t, template, template, Options{ShowsSecrets: true})), "--key=made-up-2"))
}

func TestEffectsAndRoutineLines(t *testing.T) {
	plain := fmt.Sprintf(deployment, "app: a", "", "web:1")
	same := func(selector, annotations string) [2]string {
		return [2]string{fmt.Sprintf(deployment, selector, annotations, "web:1"), fmt.Sprintf(deployment, selector, annotations, "web:1")}
	}
	for want, sides := range map[string][2]string{
		"changed  2 false":                                   {plain, plain},
		"restarted  2 true":                                  {plain, fmt.Sprintf(deployment, "app: a", "", "web:{{ .Chart.Version }}")},
		"restarted for a new checksum 4 false":               same("app: a", "sum: {{ sha256sum .Values.password }}"),
		"restarted for a new version label 4 false":          same("app: a", "of: v{{ .Chart.Version }}"),
		"immutable since spec.selector cannot change 0 true": same("app: v{{ .Chart.Version }}", ""),
		"deleted  0 true":                                    {plain, ""},
		"created  0 true":                                    {"", plain},
		"orphaned  0 true":                                   {strings.Replace(plain, "name: a,", "name: a, annotations: {helm.sh/resource-policy: keep},", 1), ""},
		"restarted as at any upgrade 2 false":                same("app: a", "roll: {{ randAlpha 9 }}"),
	} {
		objects := upgrade(t, sides[0], sides[1], Options{})
		if len(objects) != 1 {
			t.Fatalf("%s: got %v", want, objects)
		}
		testfiles.Equal(t, want, fmt.Sprintf("%s %s %d %t", objects[0].Effect, objects[0].Cause, objects[0].RoutineLines, objects[0].Diff != ""))
	}
	testfiles.Equal(t, "-release: c-1.0.0 | +release: c-2.0.0", changedLines(upgrade(t, plain, plain, Options{ShowsAllLines: true})))
}

func TestTheTextLeadsWithWhatAReviewerMustKnow(t *testing.T) {
	objects := upgrade(t, fmt.Sprintf(deployment, "app: a", "", "web:1")+"---\n"+configMap, fmt.Sprintf(deployment, "app: a", "", "web:2"), Options{})
	testfiles.Equal(t, `Deleted:
  ConfigMap a of web/demo
Restarted:
  Deployment a of web/demo
## web/demo: c 1.0.0 to 2.0.0
# ConfigMap a is deleted
-apiVersion: v1
-kind: ConfigMap
-metadata:
-  name: a
# Deployment a changes, and restarts its pods
@@ spec.template.spec.containers[web].image @@
     spec:
       containers:
       - name: web
-        image: web:1
+        image: web:2
2 changed lines only carry a chart's version or a checksum; --all shows them.
Not compared:
  db: it is not at hand
`, string(Text(&model.Comparison{
		Releases:    []model.ComparedRelease{{Title: "web/demo", Chart: "c", FromVersion: "1.0.0", ToVersion: "2.0.0", Objects: objects}},
		NotCompared: []model.Skipped{{Chart: "db", Reason: "it is not at hand"}},
	})))
}
