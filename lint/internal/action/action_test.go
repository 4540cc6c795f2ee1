package action

import (
	"strings"
	"testing"
	"text/template/parse"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestScan(t *testing.T) {
	const text = "a {{- if eq .x \"}}\" -}} {{/* don't }} */}}{{-3}}{{ else }}b{{end}} {{ open"
	var codes []string
	for _, a := range Scan(text) {
		testfiles.Equal(t, a.Code, text[a.CodeAt:a.CodeAt+len(a.Code)])
		codes = append(codes, a.Code)
	}
	testfiles.Equal(t, []string{`if eq .x "}}"`, "/* don't }} */", "-3", "else", "end", "open"}, codes)
	testfiles.Equal(t, `if eq .x "  "`, Scan(text)[0].Blanked())
	bodies := Bodies(Scan(text))
	testfiles.Equal(t, []string{" {{/* don't }} */}}{{-3}}", "b"}, []string{text[bodies[0].Start:bodies[0].End], text[bodies[1].Start:bodies[1].End]})
}

// Go's parser says which texts are templates. Without its actions, such a text has none.
func FuzzScanAgreesWithGo(f *testing.F) {
	f.Add("{{ if .a }}x{{ else }}{{ `}}` | print '\"' }}{{ end }}{{/* ' */}}")
	f.Fuzz(func(t *testing.T, text string) {
		actions, tree := Scan(text), parse.New("t")
		tree.Mode = parse.SkipFuncCheck
		if _, err := tree.Parse(text, "", "", map[string]*parse.Tree{}); err != nil {
			return
		}
		depth := 0
		for _, a := range actions {
			if a.Opens() {
				depth++
			} else if a.Keyword() == "end" {
				depth--
			}
			if !strings.HasSuffix(text[:a.End], "}}") {
				t.Fatalf("the action %q has no end", text[a.Start:a.End])
			}
		}
		testfiles.Equal(t, 0, depth)
	})
}

func TestUnclosed(t *testing.T) {
	for text, want := range map[string]string{
		"{{ if .a }}\nx: 1\n{{ end }}":                            "",
		"{{ if .a }}\nx: 1\n":                                     "if .a",
		"{{ if .a }}\nx:\n  {{ if .b }}\n  y: 1\n{{ end }}":       "if .b",
		"{{ if .a }}\nx:\n{{ with .b }}\n  y: 1\nz: 1\n{{ end }}": "with .b",
		"{{ define \"a\" }}\nx\n{{ define \"b\" }}\ny\n{{ end }}": `define "a"`,
		"{{ if .a }}\n  x: 1\ny: 1\n{{ end }}\n{{ range .b }}\n":  "range .b",
	} {
		opener, _ := Unclosed(text)
		testfiles.Equal(t, want, opener.Code)
	}
}
