package values

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func merge(t *testing.T, given model.Values, major int) string {
	t.Helper()
	overrides, err := New(given)
	testfiles.Must(t, err)
	tree, _, fault := overrides.Merge(helmver.Newest(major))
	if fault != nil {
		return fault.Error()
	}
	text, err := json.Marshal(tree)
	testfiles.Must(t, err)
	return string(text)
}

func TestFlagsApplyInHelmsOrder(t *testing.T) {
	got := merge(t, model.Values{
		Files:     []model.File{{Data: []byte("{a: first, b: first, m: {x: 1}}")}, {Data: []byte("{b: second, c: second, m: {z: 2}}")}},
		SetJSON:   []string{`c=["json"]`, `{"d": "json"}`},
		Set:       []string{"d=4,e=5"},
		SetString: []string{"e=5,f=6"},
		SetFile:   []string{"f=path,g=path"}, FileContents: map[string]string{"path": "file"},
		SetLiteral: []string{"g=a,b"},
	}, 3)
	if want := `{"a":"first","b":"second","c":["json"],"d":4,"e":"5","f":"file","g":"a,b","m":{"x":1,"z":2}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFlagThatDoesNotParseIsAnError(t *testing.T) {
	_, err := New(model.Values{Set: []string{"novalue"}})
	testfiles.WantError(t, err, `--set: key "novalue" has no value`)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = `{"a":true}`
	for _, c := range []struct{ text, helm3, helm4 string }{
		{"\ufeffa: true\r\n", clean, clean},
		{"a: yes", clean, clean},
		{`{"a": true}`, clean, clean},
		{"# nothing\n", "{}", "{}"},
		{"", "{}", "{}"},
		{"---\na: true\n---\nb: 1\n", clean, `{"a":true,"b":1}`},
		{"--- # a comment\na: true\n", clean, clean},
		{"--- {a: true}\n", clean, `v.yaml:1: Helm 4 takes only a comment after "---"`},
		{"# a comment\r\n--- !!map\r\na: true\r\n", clean, `v.yaml:2: Helm 4 takes only a comment after "---"`},
		{"---a: 1\n", `{"---a":1}`, `v.yaml:1: Helm 4 takes only a comment after "---"`},
		{"\ufeff--- {a: true}\n", clean, clean},
		{"%YAML 1.1\n---\na: true\n", clean, "v.yaml:1: Helm 4 splits the file"},
		{"a: |\n  x", `{"a":"x"}`, `{"a":"x\n"}`},
		{"a: >\n  x\n  y", `{"a":"x y"}`, `{"a":"x y\n"}`},
		{"a: |-\n  x", `{"a":"x"}`, `{"a":"x"}`},
		{"a: |\r\n  x\r\r\n  y\r\n", `{"a":"x\n\ny\n"}`, `{"a":"x\ny\n"}`},
		{testfiles.UTF16("a: true\n"), clean, "v.yaml: the file is UTF-16"},
		{"a\x00:\x00 \x001\x00", "v.yaml: the file holds NUL bytes", ""},
		{"a:\n\tb: 1\n", "v.yaml:2: the line is indented with a tab", ""},
		{"a: 1\nimage: {{ image }}\n", "v.yaml:2: the placeholder {{ image }} was never filled in", ""},
		{"t: |\n  x: {{ .Release.Name }}\nimage: {{ image }}:1\n", "v.yaml:3: the placeholder {{ image }}", ""},
		{"a: 1\n{% if b %}\nb: 1\n", "v.yaml:2: the placeholder {% if b %}", ""},
		{"a: 1\nb:\n  c: 1\n d: hunter2\n", "v.yaml:4: did not find expected key", ""},
		{"a: 1\nb: c: d\n", "v.yaml:2: mapping values are not allowed", ""},
		{"a: 1\nb:\u00a0c\nd: 1\n", "v.yaml:2: the line has a no-break space", ""},
		{"a: 1\nb: 2\nstray\n\n", "v.yaml:3: could not find expected", ""},
		{"- a\n", "v.yaml: the file must hold a map", ""},
	} {
		if c.helm4 == "" {
			c.helm4 = c.helm3
		}
		for major, want := range map[int]string{3: c.helm3, 4: c.helm4} {
			if got := merge(t, model.Values{Files: []model.File{{Path: "v.yaml", Data: []byte(c.text)}}}, major); !strings.HasPrefix(got, want) {
				t.Errorf("%q on Helm %d: got %s, want %s", c.text, major, got, want)
			}
		}
	}
}
