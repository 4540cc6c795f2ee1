package yamlpos

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/textfile"
)

const sample = `base: &base
  port: 80
web:
  <<: *base
  hosts:
    - a
    - name: b
web2: 1
web2: 2
---
later: 1
`

func TestFind(t *testing.T) {
	for _, text := range []string{sample, "\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), testfiles.UTF16(sample)} {
		tree := Parse(textfile.Decode([]byte(text)))
		for key, want := range map[string]Place{
			"base": {1, 1, true, ""}, "web.port": {2, 2, false, "80"}, "web.hosts.1.name": {7, 4, false, "b"}, "web.absent.deeper": {3, 1, false, ""},
			"web2": {9, 1, false, "2"}, "later": {11, 1, false, "1"}, "absent": {},
		} {
			if got := tree.Find(model.ParseKey(key)); got != want {
				t.Errorf("%s: got %+v, want %+v", key, got, want)
			}
		}
	}
}

func TestRepeats(t *testing.T) {
	for text, want := range map[string]string{
		"a: {b: 1}\na: {c: 1}":              "[{[a] 1 2 true false}]",
		"a: {b: 1}\na: {b: 1, c: 1}":        "[{[a] 1 2 false false}]",
		"l:\n- k: 1\n  k: 2":                "[{[l 0 k] 2 3 true true}]",
		"a: &a {k: 1}\nb: {<<: *a, k: 2}\n": "[]",
	} {
		if got := fmt.Sprint(Parse(text).Repeats()); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func FuzzFindStaysInTheText(f *testing.F) {
	f.Add(sample, "web.hosts.1")
	f.Add("a: &a\n  <<: *a", "a.b")
	f.Fuzz(func(t *testing.T, text, key string) {
		tree, path := Parse(text), model.ParseKey(key)
		breaks := len(text) - len(strings.Map(func(r rune) rune {
			if strings.ContainsRune("\n\r\u0085\u2028\u2029", r) {
				return -1
			}
			return r
		}, strings.ToValidUTF8(text, "")))
		if place := tree.Find(path); place.Line > breaks+2 || place.Depth > len(path) || (place.Line == 0) != (place.Depth == 0) {
			t.Errorf("%+v for %q in %q", place, key, text)
		}
		for _, repeat := range tree.Repeats() {
			if repeat.First > repeat.Line {
				t.Errorf("%+v in %q", repeat, text)
			}
		}
	})
}
