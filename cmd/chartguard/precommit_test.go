package main

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestUnderPreCommitDeletedFilesCountAsChanged(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	t.Chdir(t.TempDir())
	for _, variable := range os.Environ() {
		// In a git hook, these would point at the real repository.
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	if err := errors.Join(os.WriteFile("gone", []byte("a"), 0o666), os.WriteFile("é.tpl", []byte("b"), 0o666)); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"init", "add .", "commit -m add", "rm gone", "commit -m delete", "mv é.tpl moved"} {
		args := strings.Fields("-c user.name=test -c user.email=test@example.com " + line)
		if out, err := exec.Command("git", args...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %s", line, out)
		}
	}

	for _, test := range []struct {
		preCommit, from string
		want            []string
	}{
		{"", "", []string{"moved"}},
		{"1", "", []string{"moved", "é.tpl"}},
		{"1", "HEAD~", []string{"moved", "gone"}},
		{"1", "no-such-ref", nil},
	} {
		t.Setenv("PRE_COMMIT", test.preCommit)
		t.Setenv("PRE_COMMIT_FROM_REF", test.from)
		t.Setenv("PRE_COMMIT_TO_REF", "HEAD")
		c := canned{report: reportOf()}
		got := c.execute(t, "lint --changed-files moved")
		if !slices.Equal(c.request.Paths, test.want) || (got.status == exitIncomplete) != (test.want == nil) {
			t.Errorf("%+v: got the paths %q and %+v", test, c.request.Paths, got)
		}
	}
}
