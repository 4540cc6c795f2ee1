package manifest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/releaseutil"
	releaseutilv4 "helm.sh/helm/v4/pkg/release/v1/util"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

func FuzzSplitAsHelmDoes(f *testing.F) {
	for _, seed := range []string{
		"a: 1\n---\nb: 2\n", "\n\n---\na: 1\n\n\n---   \n\nb: |+\n  x\n\n", "---\n---\na: 1", "a\n---b\n----\nc", "a: '---'\n --- \nb", "a\r\n---\r\nb\r\n", "",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for major, split := range map[int]func(string) map[string]string{3: releaseutil.SplitManifests, 4: releaseutilv4.SplitManifests} {
			var want, got []string
			for i, documents := 0, split(text); i < len(documents); i++ {
				if document := documents[fmt.Sprintf("manifest-%d", i)]; document != "" {
					want = append(want, document)
				}
			}
			lines := strings.Split(text, "\n")
			for _, piece := range Split(text, helmver.Newest(major)) {
				got = append(got, piece.Text)
				if first, _, _ := strings.Cut(piece.Text, "\n"); !strings.Contains(lines[piece.Offset], first) {
					t.Errorf("%q does not begin on line %d of %q", piece.Text, piece.Offset+1, text)
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("Helm %d splits %q into %q, and Split into %q", major, text, want, got)
			}
		}
	})
}

func FuzzAnyTextParses(f *testing.F) {
	f.Add("apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec: {selector: 1, template: {spec: {containers: [1, {ports: [[]]}]}}}")
	f.Add("kind: List\nitems: [1, {kind: Service, apiVersion: v1, spec: {ports: {a: 1}}}]\nkind: List")
	f.Fuzz(func(t *testing.T, text string) {
		documents, _ := new(Parser).Parse(text, helmver.Newest(3))
		for _, document := range documents {
			if lines := strings.Count(document.Text, "\n") + 1; document.FaultLine > lines {
				t.Errorf("a fault on line %d of %d", document.FaultLine, lines)
			}
		}
	})
}

func parseOne(t *testing.T, text string) Document {
	t.Helper()
	documents, _ := new(Parser).Parse(text, helmver.Newest(3))
	if len(documents) != 1 {
		t.Fatalf("%d documents in %q", len(documents), text)
	}
	return documents[0]
}

func TestAListGivesItsItems(t *testing.T) {
	document := parseOne(t, "apiVersion: v1\nkind: ConfigMapList\nitems: [{metadata: {name: a}}, {metadata: {}}]")
	var got []string
	for _, o := range document.Objects {
		got = append(got, fmt.Sprintf("%s %s/%s", o.Prefix.Field(), o.Kind, o.Name))
	}
	if want := []string{"items[0] ConfigMap/a", "items[1] ConfigMap/"}; !slices.Equal(got, want) || document.Kind != "ConfigMapList" {
		t.Errorf("got %v in a %s", got, document.Kind)
	}
}

func TestHookAnnotations(t *testing.T) {
	for annotations, want := range map[string]string{
		`{helm.sh/hook: "Pre-Install, post-upgrade", helm.sh/hook-weight: "-5"}`:                     "[pre-install post-upgrade] -5 [before-hook-creation] true",
		`{helm.sh/hook: test, helm.sh/hook-weight: "-1.5", helm.sh/hook-delete-policy: hook-failed}`: "[test] 0 [hook-failed] true",
		`{helm.sh/hook: "pre-install,"}`: "[pre-install ] 0 [before-hook-creation] false",
	} {
		hook := parseOne(t, "kind: Job\nmetadata: {annotations: "+annotations+"}").Hook
		if got := fmt.Sprint(hook.Events, hook.Weight, hook.DeletePolicies, hook.Unknown == nil); got != want {
			t.Errorf("%s: got %s, want %s", annotations, got, want)
		}
	}
}

func TestACRDWithoutSchemasKeepsAllElse(t *testing.T) {
	const definition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object

# a comment
        properties: {a: {type: string}}
    served: true
  group: example.com
`
	object := Field{Value: new(Parser).ParseCRDs(definition)[0].Objects[0].WithoutSchemas()}
	version := object.Get("spec", "versions", "0")
	if version.Get("schema", "openAPIV3Schema").Set() || !version.Get("served").True() || object.Get("spec", "group").Text() != "example.com" {
		t.Errorf("got %v", object.Value)
	}
}

func TestFirstDifference(t *testing.T) {
	for _, c := range []struct{ a, again, b, want string }{
		{"{a: null, b: {}, c: []}", "", "{d: null}", ""},
		{"{a: [1, {b: 2}], z: 1}", "", "{a: [1, {b: 3}], z: 2}", "a[1].b"},
		{"{a: 1}", "", "{a: 1, b: 1}", "b"},
		{"{a: x, b: 1}", "{a: z, b: 1}", "{a: w, b: 1}", ""},
		{"{a: x, b: 1}", "{a: z, b: 1}", "{a: w, b: 2}", "b"},
	} {
		body := func(text string) any { return parseOne(t, "top: "+text).Objects[0].Body["top"] }
		again := c.again
		if again == "" {
			again = c.a
		}
		if at, differs := FirstDifference(body(c.a), body(again), body(c.b)); at.Field() != c.want || differs != (c.want != "") {
			t.Errorf("%+v: got %q, %v", c, at.Field(), differs)
		}
	}
}

func TestPrintOrdersAsHelmTemplate(t *testing.T) {
	files := []Source{
		{"c/a.yaml", "kind: Widget\n---\nkind: ValidatingWebhookConfiguration\n---\nkind: Gadget\n"},
		{"c/b.yaml", "kind: Job\nmetadata: {annotations: {helm.sh/hook: test}}\n---\nkind: Service\n"},
	}
	for major, want := range map[int]string{3: "Service Gadget ValidatingWebhookConfiguration Widget Job", 4: "Service ValidatingWebhookConfiguration Gadget Widget Job"} {
		text, err := new(Parser).Print(nil, files, helmver.Newest(major))
		var kinds []string
		for line := range strings.Lines(text) {
			if kind, found := strings.CutPrefix(line, "kind: "); found {
				kinds = append(kinds, strings.TrimSpace(kind))
			}
		}
		if got := strings.Join(kinds, " "); err != nil || got != want || !strings.HasPrefix(text, "---\n# Source: c/b.yaml\nkind: Service\n") {
			t.Errorf("Helm %d: got %s, %v", major, text, err)
		}
	}
}
