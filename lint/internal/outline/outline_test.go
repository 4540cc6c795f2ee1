package outline

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func outlineOf(template string) *Outline {
	library := emulator.NewLibrary(model.Limits{}.WithDefaults(), false)
	return Read(library, Chart{Templates: []emulator.Template{{Name: "templates/a.yaml", Path: "a.yaml", Text: template}}})
}

func TestWhatATemplateMayRead(t *testing.T) {
	const helper = `{{ define "h" }}{{ .part.b }}{{ end }}`
	for template, want := range map[string]string{
		`{{ .Values.a.b }}`:                                       "a.b",
		`{{ with .Values.a }}{{ .c }}{{ end }}`:                   "a.c",
		`{{ $x := .Values.a }}{{ index $x "b" }}`:                 "a.b",
		`{{ toYaml .Values.a }}`:                                  "a.b a.c",
		`{{ range $v := .Values }}{{ $v.b }}{{ end }}`:            "a.b d.b",
		`{{ dig "a" "c" "" .Values.AsMap }}{{ .Values.d.b }}`:     "a.c d.b",
		helper + `{{ include "h" (dict "part" .Values.d) }}`:      "d.b",
		`{{ if false }}{{ end }}{{/* .Values.a.b */}}.Values.d.b`: "",
	} {
		var read []string
		for _, key := range []string{"a.b", "a.c", "d.b"} {
			if outlineOf(template).Values.MayRead(model.ParseKey(key)) {
				read = append(read, key)
			}
		}
		if got := strings.Join(read, " "); got != want {
			t.Errorf("%s may read %q, want %q", template, got, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for template, want := range map[string][]MistakeKind{
		`{{ with .Values.a }}{{ include "nowhere" . }}{{ end }}`:                              {UndefinedHelper},
		`{{ range .Values.list }}{{ .Values.a }}{{ end }}`:                                    {WrongScope},
		`{{ with .Values.a }}{{ .Release.Name }}{{ end }}`:                                    {WrongScope},
		`{{ default .Values.a "fixed" }}`:                                                     {SwappedDefault},
		`{{ range .Values.list }}{{ $.Values.a }}{{ end }}`:                                   nil,
		`{{ range .Values.list }}{{ with $ }}{{ .Values.a }}{{ end }}{{ end }}`:               nil,
		`{{ default .Values.a .Values.b }}`:                                                   {Fallback},
		`{{ $a := 1 }}{{ with .Values.b }}{{ $a := 2 }}{{ end }}{{ $a }}`:                     {LostAssignment},
		`{{ $a := dict }}{{ with .Values.b }}{{ $a := set $a "k" 2 }}{{ end }}{{ $a }}`:       nil,
		`{{ define "h" }}{{ .Values.a }}{{ end }}{{ include "h" .Values.b }}`:                 {WrongScope},
		"# A comment.\n{{- with .Values.a -}}\nkind: Secret{{ end }}":                         {Glued},
		"---\n{{- with .Values.a -}}\nkind: Secret{{ end }}":                                  nil,
		`{{ with .Values.a }}{{ toYaml $.Values.b.a }}{{ end }}`:                              {OtherGuard},
		`{{ with .Values.a }}{{ toYaml . }}{{ end }}`:                                         nil,
		"args:\n  - a\n  {{- toYaml .Values.a | nindent 4 }}":                                 {AfterItem},
		"args:\n  - a\n  {{- toYaml .Values.a | nindent 2 }}":                                 nil,
		"{{ range .Values.a -}}\n---\nkind: A\n{{- end }}":                                    {Glued},
		"{{ range .Values.a }}\n---\nkind: A\n{{- end }}":                                     nil,
		"{{ define \"h\" -}}\na: b{{ end }}\n  labels:\n  {{- include \"h\" . | nindent 2 }}": {IncludedMap},
		"{{ define \"h\" -}}\na: b{{ end }}\n  labels:\n  {{- include \"h\" . | nindent 4 }}": nil,
		"{{ define \"h\" -}}\na: b{{ end }}\nfile: |\n  {{- include \"h\" . }}":               {Glued},
		`{{ ternary "" ".Values.a" .Values.b }}`:                                              {MissingBraces},
		"a:\n  - {{ with .Values.a -}}\n    b: c{{ end }}":                                    nil,
	} {
		var got []MistakeKind
		for _, mistake := range outlineOf(template).Mistakes {
			got = append(got, mistake.Kind)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has the mistakes %v, want %v", template, got, want)
		}
	}
}

func TestTheFieldThatAKeyLandsIn(t *testing.T) {
	top := outlineOf(`kind: Deployment
spec:
  replicas: {{ .Values.count }}
  template:
    spec:
      tolerations:
        {{- toYaml .Values.taints | nindent 8 }}
`).Values
	testfiles.Equal(t, []Field{{"Deployment", "replicas"}}, top.Children["count"].Fields)
	testfiles.Equal(t, []Field{{"Deployment", "tolerations"}}, top.Children["taints"].Fields)
}

func TestAHelperThatIncludesItselfEnds(t *testing.T) {
	top := outlineOf(`{{ define "walk" }}{{ range .children }}{{ include "walk" . }}{{ end }}{{ .name }}{{ end }}{{ include "walk" .Values.tree }}`).Values
	testfiles.Equal(t, true, top.MayRead(model.Path{"tree", "name"}))
	testfiles.Equal(t, false, top.MayRead(model.Path{"other"}))
}
