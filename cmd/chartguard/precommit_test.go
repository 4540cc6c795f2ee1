package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint"
)

// enterRepository makes a repository with the files in a new working folder, and runs the git commands.
func enterRepository(t *testing.T, files []string, commands ...string) {
	t.Helper()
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
	for _, name := range files {
		if err := os.WriteFile(name, []byte(name), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range append([]string{"init"}, commands...) {
		args := strings.Fields("-c user.name=test -c user.email=test@example.com " + line)
		if out, err := exec.Command("git", args...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %s", line, out)
		}
	}
}

func TestUnderPreCommitDeletedFilesCountAsChanged(t *testing.T) {
	enterRepository(t, []string{"gone", "é.tpl"}, "add .", "commit -m add", "rm gone", "commit -m delete", "mv é.tpl moved")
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
		c := fakeLinter{report: reportOf()}
		got := c.execute(t, "lint --changed-files moved")
		if !slices.Equal(c.request.Paths, test.want) || (got.status == exitIncomplete) != (test.want == nil) {
			t.Errorf("%+v: got the paths %q and %+v", test, c.request.Paths, got)
		}
	}
}

func TestUnderPreCommitAFileIsNeverAFlag(t *testing.T) {
	enterRepository(t, strings.Fields("--unreached --config old.yaml -notes.txt --strict --fail-on=never --helm - a"),
		"add -- --unreached --config old.yaml", "commit -m old", "add .")
	t.Setenv("PRE_COMMIT", "1")
	t.Setenv("PRE_COMMIT_FROM_REF", "")
	for given, want := range map[string]string{
		"-notes.txt a":                 "./-notes.txt a",
		"--helm 3 -notes.txt":          "--helm 3 ./-notes.txt",
		"--fail-on=never --helm - a":   "./--fail-on=never ./--helm ./- a",
		"--strict --strict a":          "--strict ./--strict a",
		"-f old.yaml -notes.txt":       "-f old.yaml ./-notes.txt",
		"--unreached a":                "--unreached a",
		"--config old.yaml -notes.txt": "--config old.yaml ./-notes.txt",
		"--unreached a old.yaml":       "./--unreached a old.yaml",
		"--wait -n web a":              "--wait -n web a",
	} {
		got, err := markHookFiles(t.Context(), strings.Fields("lint --changed-files "+given))
		if err != nil || strings.Join(got[2:], " ") != want {
			t.Errorf("%s: got %q, %v; want %s", given, got, err, want)
		}
	}

	for preCommit, want := range map[string]int{"1": exitFindings, "": exitPassed} {
		t.Setenv("PRE_COMMIT", preCommit)
		c := fakeLinter{report: reportOf(lint.Finding{Rule: "a/b", Severity: lint.Error})}
		if got := c.execute(t, "lint --changed-files --fail-on=never a"); got.status != want {
			t.Errorf("PRE_COMMIT=%s: got %+v, want exit %d", preCommit, got, want)
		}
	}
}
