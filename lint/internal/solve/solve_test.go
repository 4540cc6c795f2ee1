package solve

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"text/template"
	"text/template/parse"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/manual"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/values"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func outlineOf(template string) *outline.Outline {
	library := emulator.NewLibrary(model.Limits{}.WithDefaults(), false)
	return outline.Read(library, outline.Chart{Templates: []emulator.Template{{Name: "templates/a.yaml", Path: "a.yaml", Text: template}}})
}

func solverOf(t *testing.T, defaults, template string) *Solver {
	t.Helper()
	s := &Solver{Outline: outlineOf(template), Base: map[string]any{}, Serves: func(string) bool { return false }, MaySet: func(model.Path) bool { return true }}
	testfiles.Must(t, yaml.Unmarshal([]byte(defaults), &s.Base))
	s.Manual = manual.Read(s.Outline.Values, []manual.Source{{Values: s.Base, ValuesText: defaults}})
	return s
}

// lastThen returns the condition under which the body of the last `if` runs.
func lastThen(s *Solver) (when *outline.Condition) {
	var at parse.Pos
	for _, branch := range s.Outline.Branches {
		if branch.Then && branch.Node.Pos >= at {
			at, when = branch.Node.Pos, branch.When
		}
	}
	return when
}

func TestMeetingACondition(t *testing.T) {
	for _, test := range []struct{ defaults, template, want string }{
		{"{a: false, b: true, mode: x}", `{{ if .Values.a }}{{ if and (not .Values.b) (eq .Values.mode "edge") }}{{ end }}{{ end }}`, `[a=true b=false mode="edge"] []`},
		{"{a: false, b: true}", `{{ if or .Values.a .Values.b }}{{ end }}`, "[] []"},
		{"{count: 1}", `{{ if gt (int .Values.count) 2 }}{{ end }}`, "[count=3] []"},
		{"{a: false}", `{{ define "on" }}{{ if .Values.a }}true{{ end }}{{ end }}{{ if include "on" . }}{{ end }}`, "[a=true] []"},
		{"{}", `{{ if .Capabilities.APIVersions.Has "example.com/v1" }}{{ end }}`, "[] [example.com/v1]"},
		{"{a: false, b: false}", `{{ if and .Values.a (not .Values.b) }}{{ fail "a needs b" }}{{ end }}{{ if .Values.a }}{{ end }}`, "[a=true b=true] []"},
		{"{a: false}", `{{ if .Values.a }}{{ if not .Values.a }}{{ end }}{{ end }}`, "impossible"},
	} {
		s := solverOf(t, test.defaults, test.template)
		got, draft := "impossible", s.NewDraft()
		if draft.Meet(lastThen(s), nil, nil) {
			got = fmt.Sprint(draft.Assignments, draft.APIs)
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.template, got, test.want)
		}
	}
}

func randomFormula(random *rand.Rand, depth int) string {
	if depth == 0 {
		return fmt.Sprint(".Values.k", random.IntN(5))
	} else if random.IntN(4) == 0 {
		return "(not " + randomFormula(random, depth-1) + ")"
	}
	return fmt.Sprintf("(%s %s %s)", []string{"and", "or"}[random.IntN(2)], randomFormula(random, depth-1), randomFormula(random, depth-1))
}

func TestWhatWasMetHoldsForGoTemplates(t *testing.T) {
	random, met := rand.New(rand.NewPCG(3, 4)), 0
	for range 300 {
		text := "{{ if " + randomFormula(random, 3) + " }}reached{{ end }}"
		s := solverOf(t, "{k0: false, k1: true, k2: false, k3: true, k4: false}", text)
		draft := s.NewDraft()
		if when := lastThen(s); when == nil || !draft.Meet(when, nil, nil) {
			continue
		}
		var output strings.Builder
		testfiles.Must(t, template.Must(template.New("").Parse(text)).Execute(&output, map[string]any{"Values": draft.Values()}))
		if met++; output.String() != "reached" {
			t.Errorf("%v does not meet %s", draft.Assignments, text)
		}
	}
	if met < 250 {
		t.Errorf("only %d of 300 conditions were met", met)
	}
}

func TestWhereASampleComesFrom(t *testing.T) {
	s := solverOf(t, "hosts: []\n# - a.example\n\ntaints: []\n\ngreeting: ''", `kind: Deployment
spec:
  hosts: {{ toJson .Values.hosts }}
  tolerations:
    {{- toYaml .Values.taints | nindent 4 }}
  text: {{ .Values.greeting }}
`)
	for name, want := range map[string]values.Origin{"hosts": values.Example, "taints": values.Typed, "greeting": values.Guessed} {
		testfiles.Equal(t, want, s.Sample(s.Outline.Values.Children[name], model.Path{name}).Origin)
	}
}

// Each sample that a pod or a container has a field for must be of that field's type.
func TestSamplesSuitKubernetesTypes(t *testing.T) {
	checked := 0
	for _, holder := range []reflect.Type{reflect.TypeFor[corev1.PodSpec](), reflect.TypeFor[corev1.Container]()} {
		for field := range holder.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if sample := fieldSamples()[strings.ToLower(name)]; sample != nil {
				text, err := yaml.Marshal(tagged(sample, 1))
				if checked++; cmp.Or(err, yaml.UnmarshalStrict(text, reflect.New(field.Type).Interface())) != nil {
					t.Errorf("%s is no %s", text, field.Type)
				}
			}
		}
	}
	if checked < 20 {
		t.Errorf("only %d samples were checked", checked)
	}
}
