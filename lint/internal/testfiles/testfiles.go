// Package testfiles makes trees of files for tests, and compares what comes of them. Only tests import it.
package testfiles

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Files maps paths to their text. The text "-> target" stands for a link.
type Files map[string]string

// Enter makes a repository of files and makes it the working folder. "../" is outside it.
func Enter(t *testing.T, files Files) {
	t.Helper()
	root := filepath.Join(t.TempDir(), "repo")
	Must(t, os.MkdirAll(filepath.Join(root, ".git"), 0o755))
	t.Chdir(root)
	// No test may see, or fill, the caches of whoever runs it.
	for _, name := range []string{"CHARTGUARD_CACHE", "HELM_REPOSITORY_CACHE", "HELM_CONTENT_CACHE", "HELM_REPOSITORY_CONFIG"} {
		t.Setenv(name, filepath.Join(filepath.Dir(root), name))
	}
	Write(t, files)
}

// Write adds files to the working folder.
func Write(t *testing.T, files Files) {
	t.Helper()
	for name, text := range files {
		Must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); !isLink {
			Must(t, os.WriteFile(filepath.Clean(name), []byte(text), 0o644))
		} else if err := os.Symlink(target, name); err != nil {
			t.Skipf("links cannot be made here: %v", err)
		}
	}
}

// Chart returns a Chart.yaml, with a file:// dependency on each of the paths.
func Chart(name string, dependencies ...string) string {
	text := "apiVersion: v2\nversion: 1.0.0\nname: " + name + "\ndependencies:\n"
	for _, path := range dependencies {
		text += "- {name: " + filepath.Base(path) + ", repository: 'file://" + path + "'}\n"
	}
	return text
}

// Archive returns a .tgz of files.
func Archive(t *testing.T, files Files) string {
	t.Helper()
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	archive := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		Must(t, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))}))
		_, err := archive.Write([]byte(files[name]))
		Must(t, err)
	}
	Must(t, archive.Close())
	Must(t, zipped.Close())
	return data.String()
}

// UTF16 returns a text as PowerShell writes it.
func UTF16(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

// Git runs commands in the working folder, apart from the user's settings and from a hook's repository.
// Without git, the test is skipped.
func Git(t *testing.T, commands ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	for _, name := range []string{"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"} {
		t.Setenv(name, "")
		Must(t, os.Unsetenv(name))
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, command := range commands {
		arguments := strings.Fields("-c user.name=test -c user.email=test@example.com " + command)
		if output, err := exec.Command("git", arguments...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", command, err, output)
		}
	}
}

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantError ends the test unless err holds a text.
func WantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one with %q", err, text)
	}
}

// Equal fails the test unless two values are alike. An empty list or map equals nil.
func Equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// Holds fails the test unless there is one text for each part, which has that part in it.
func Holds(t *testing.T, parts, texts []string) {
	t.Helper()
	if !slices.EqualFunc(texts, parts, strings.Contains) {
		t.Errorf("got %q, want texts with %q", texts, parts)
	}
}

// Loaded returns the files of the chart c as if they had been read. It adds a Chart.yaml if there is none.
func Loaded(files Files) *model.Chart {
	all := Files{"Chart.yaml": Chart("c")}
	maps.Copy(all, files)
	loaded := &model.Chart{Path: "c"}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		loaded.Files = append(loaded.Files, model.ChartFile{Name: name, Path: "c/" + name, Data: []byte(all[name])})
	}
	return loaded
}
