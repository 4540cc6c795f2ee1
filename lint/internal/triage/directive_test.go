package triage

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
)

func TestDirectives(t *testing.T) {
	for text, want := range map[string][]string{
		"a: 1 # chartguard:ignore a/b why not\nb: 2":                         {`1-1 a/b "why not" false`},
		"\ufeff  # chartguard:ignore a/b why\r\nb: 2":                        {`1-2 a/b "why" false`},
		"{{- /* chartguard:ignore a/b why */ -}}\nb: 2":                      {`1-2 a/b "why" false`},
		"{{/* chartguard:ignore a/b why */}}a: 1\nb: 2":                      {`1-1 a/b "why" false`},
		"a: 1{{/*chartguard:ignore a/b why*/}}":                              {`1-1 a/b "why" false`},
		"# chartguard:ignore a/b one\n# chartguard:ignore c/d two\nb: 2":     {`1-3 a/b "one" false`, `2-3 c/d "two" false`},
		"a: 1\n{{/* chartguard:ignore-file a/b why */}}\n":                   {`2-3 a/b "why" true`},
		"# chartguard:ignore a/b\n{{/* chartguard:ignore */}}\n":             {`1-3 a/b "" false`, `2-3  "" false`},
		"a: chartguard:ignore a/b why\n# see chartguard:ignore\n":            nil,
		"a: b#chartguard:ignore a/b why\n# chartguard:ignored a/b because\n": nil,
	} {
		var got []string
		for _, d := range Directives(model.File{Path: "f", Data: []byte(text)}) {
			got = append(got, fmt.Sprintf("%d-%d %s %q %t", d.Location.Line, d.Covers, d.Rule, d.Reason, d.WholeFile))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
