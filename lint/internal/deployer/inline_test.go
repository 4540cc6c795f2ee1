package deployer

import (
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

func FuzzInlineValues(f *testing.F) {
	f.Add("values:\n  a: 1\n# note\n  b: |\n    text\nnext: 2\n")
	f.Add("x: &x {a: yes}\nvalues: {<<: *x, b: [*x]}\n")
	f.Add("values: &v\n  a: *v\n")
	f.Fuzz(func(t *testing.T, text string) {
		documents, err := yamlpos.Documents("f", []byte(text))
		if err != nil || len(documents) == 0 {
			return
		}
		node := yamlpos.Field(documents[0], "values")
		d := &Release{}
		if (&Reader{}).AddInlineValues(d, model.File{Data: []byte(text)}, node) != nil || len(node.Content) == 0 {
			return
		}
		for _, file := range d.Values.Files {
			if lines := strings.Count(text, "\n"); file.Locate(strings.Count(string(file.Data), "\n")).Line > lines+1 {
				t.Errorf("%q at line %d runs past the file's %d lines", file.Data, file.LineOffset, lines)
			}
		}
	})
}
