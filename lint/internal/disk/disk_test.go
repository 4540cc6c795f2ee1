package disk

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/disk/disktest"
)

func TestText(t *testing.T) {
	const clean = "a: é\nb: 2\n"
	for name, data := range map[string]string{
		"plain":                  clean,
		"byte order mark":        "\ufeff" + clean,
		"CRLF":                   "a: é\r\nb: 2\r\n",
		"UTF-16":                 disktest.UTF16(clean),
		"UTF-16 without a mark":  disktest.UTF16(clean)[2:],
		"UTF-16 with high first": "\xfe\xff\x00a\x00:\x00 \x00\xe9\x00\n\x00b\x00:\x00 \x002\x00\n",
	} {
		if text, err := Text("f", []byte(data)); err != nil || string(text) != clean {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
	_, err := Text("f", []byte("a: 1\nb: \xe9\n"))
	disktest.WantError(t, err, "f:2: not UTF-8")
}

func TestDocumentsErrors(t *testing.T) {
	var wide strings.Builder
	for i := range 20_001 {
		fmt.Fprintf(&wide, "k%d:\n", i)
	}
	for text, want := range map[string]string{
		"a:\n  b: 1\n\tc: 2\n": "f:3: YAML is indented with spaces",
		"a: 1\nb: c: d\n":      "f:2: mapping values",
		"a:\u00a01\nb: 2\n":    "f:1: a no-break space",
		"```yaml\na: 1\n```\n": "f:1: a Markdown fence",
		"a: *nowhere\n":        "unknown anchor",
		wide.String():          "too many keys",
	} {
		_, err := Documents("f", []byte(text))
		disktest.WantError(t, err, want)
	}
}

func TestDisplay(t *testing.T) {
	disktest.Enter(t, disktest.Files{"a/b": "", "../alias": "-> repo"})
	for path, want := range map[string]string{
		"./a/":             "a",
		Abs("a/b"):         "a/b",
		Abs("../alias/a"):  "a",
		"../repo/a/absent": "a/absent",
		"../elsewhere":     "../elsewhere",
	} {
		if got := Display(path); got != want {
			t.Errorf("Display(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestRepositoryOf(t *testing.T) {
	disktest.Enter(t, disktest.Files{"a/b": "", "../plain/x/y": "", "../other/z": ""})
	top := Abs("..")
	if outer := RepositoryOf("../other"); outer.Root != filepath.Join(top, "other") {
		t.Skipf("the temporary folder is in the repository %s", outer.Root)
	}
	t.Chdir("../plain")
	for folder, want := range map[string]string{"../repo/a": "repo", "x": "plain", "../other": "other"} {
		if got := RepositoryOf(folder).Root; got != filepath.Join(top, want) {
			t.Errorf("RepositoryOf(%q) = %q, want %q", folder, got, want)
		}
	}
}

func TestResolve(t *testing.T) {
	disktest.Enter(t, disktest.Files{"a/in": "-> ../b", "b": "", "a/out": "-> ../..", "../secret": "", "a/token": "-> ../.git"})
	for name, want := range map[string]string{
		"in": "a/in", "../../secret": "../secret", Abs("../secret"): "../secret", "out/secret": "", "token/config": "",
	} {
		got, err := RepositoryOf(".").Resolve("a", name)
		if got != want || (err != nil) != (want == "") {
			t.Errorf("Resolve(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestMatches(t *testing.T) {
	for _, test := range []struct {
		pattern, file string
		want          bool
	}{
		{"charts/a", "charts/a/templates/x.yaml", true},
		{"charts/a", "charts/ab", false},
		{"charts/*/tests", "charts/a/tests/x", true},
		{"charts/[a]", "charts/[a]", true},
		{".", "a/b", true},
		{".", "../a", false},
	} {
		if got := Matches(test.pattern, test.file); got != test.want {
			t.Errorf("Matches(%q, %q) = %v", test.pattern, test.file, got)
		}
	}
}
