package outline

import (
	"strings"
	"testing"
)

func FuzzMistakesLieInTheTemplate(f *testing.F) {
	for _, seed := range []string{
		`{{ if and .Values.a (not .Values.b) }}a: {{ .Values.c.d | default "x" | quote }}{{ else }}{{ toYaml .Values.e | nindent 2 }}{{ end }}`,
		`{{ define "h" }}{{ .x.y }}{{ include "h" . }}{{ end }}{{ range $k, $v := .Values.m }}{{ include "h" (dict "x" $v) }}{{ end }}`,
		"{{ with .Values.a }}\n{{ .Values.b }}\n{{ $x := index . 0 \"k\" }}{{ $x = tpl .t $ }}{{ dig \"a\" 1 (merge $x .) }}{{ end }}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, template string) {
		for _, mistake := range outlineOf(template).Mistakes {
			if line := mistake.Site.Location().Line; line < 1 || line > strings.Count(template, "\n")+1 {
				t.Errorf("%+v lies outside the template", mistake)
			}
		}
	})
}
