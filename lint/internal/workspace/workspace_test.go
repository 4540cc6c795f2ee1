package workspace

import (
	"path/filepath"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestDisplay(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{"a/b": "", "../alias": "-> repo"})
	for path, want := range map[string]string{
		"./a/":                                   "a",
		New(testfiles.View(t)).Abs("a/b"):        "a/b",
		New(testfiles.View(t)).Abs("../alias/a"): "a",
		"../repo/a/absent":                       "a/absent",
		"../elsewhere":                           "../elsewhere",
	} {
		if got := New(testfiles.View(t)).Display(path); got != want {
			t.Errorf("Display(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestRepositoryOf(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{"a/b": "", "../plain/x/y": "", "../other/z": ""})
	top := New(testfiles.View(t)).Abs("..")
	if outer := New(testfiles.View(t)).RepositoryOf("../other"); outer.Root != filepath.Join(top, "other") {
		t.Skipf("the temporary folder is in the repository %s", outer.Root)
	}
	plain := New(model.View{Root: filepath.Join(top, "plain")})
	for folder, want := range map[string]string{"../repo/a": "repo", "x": "plain", "../other": "other"} {
		if got := plain.RepositoryOf(folder).Root; got != filepath.Join(top, want) {
			t.Errorf("RepositoryOf(%q) = %q, want %q", folder, got, want)
		}
	}
}

func TestResolve(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{"a/in": "-> ../b", "b": "", "a/out": "-> ../..", "../secret": "", "a/token": "-> ../.git"})
	for name, want := range map[string]string{
		"in": "a/in", "../../secret": "../secret", New(testfiles.View(t)).Abs("../secret"): "../secret", "out/secret": "", "token/config": "",
	} {
		got, err := New(testfiles.View(t)).RepositoryOf(".").Resolve("a", name)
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
