package testfiles

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// roots holds the repository of each test, by the test's name.
var roots sync.Map

// Make makes a repository of files for a test and its subtests, and returns its folder. "../" is outside it.
// The test may run in parallel with others, if its package's TestMain calls [Main].
func Make(t *testing.T, files Files) string {
	t.Helper()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	root := filepath.Join(folder, "repo")
	Must(t, os.MkdirAll(filepath.Join(root, ".git"), 0o755))
	roots.Store(t.Name(), root)
	t.Cleanup(func() { roots.Delete(t.Name()) })
	Write(t, files)
	return root
}

// Enter is Make for a test that has the process to itself. The repository becomes the working folder, and gets caches of its own.
func Enter(t *testing.T, files Files) {
	t.Helper()
	root := Make(t, files)
	t.Chdir(root)
	isolate(filepath.Dir(root), t.Setenv)
}

// Main runs the tests of a package apart from the caches and git's settings of whoever runs them.
func Main(m *testing.M) {
	folder, err := os.MkdirTemp("", "chartguard-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	isolate(folder, func(name, value string) { _ = os.Setenv(name, value) }) // The names are valid.
	m.Run()
}

func isolate(folder string, set func(name, value string)) {
	for _, name := range []string{"CHARTGUARD_CACHE", "HELM_REPOSITORY_CACHE", "HELM_CONTENT_CACHE", "HELM_REPOSITORY_CONFIG"} {
		set(name, filepath.Join(folder, name))
	}
	// A hook that runs the tests names its own repository in these.
	for _, name := range []string{"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"} {
		set(name, "")
		_ = os.Unsetenv(name) // The names are valid.
	}
	set("GIT_CONFIG_GLOBAL", os.DevNull)
	set("GIT_CONFIG_NOSYSTEM", "1")
}

// Path returns the absolute path of a file of the test's repository.
func Path(t *testing.T, name string) string {
	t.Helper()
	for test := t.Name(); test != "." && !filepath.IsAbs(name); test = path.Dir(test) {
		if root, isMade := roots.Load(test); isMade {
			return filepath.Join(root.(string), name)
		}
	}
	absolute, err := filepath.Abs(name)
	Must(t, err)
	return absolute
}

// Write adds files to the test's repository.
func Write(t *testing.T, files Files) {
	t.Helper()
	for name, text := range files {
		name = Path(t, name)
		Must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); !isLink {
			Must(t, os.WriteFile(name, []byte(text), 0o644))
		} else if err := os.Symlink(target, name); err != nil {
			t.Skipf("links cannot be made here: %v", err)
		}
	}
}

// Read returns the text of a file of the test's repository.
func Read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(Path(t, name))
	Must(t, err)
	return string(data)
}

// Remove deletes files and folders of the test's repository.
func Remove(t *testing.T, names ...string) {
	t.Helper()
	for _, name := range names {
		Must(t, os.RemoveAll(Path(t, name)))
	}
}

// Git runs commands in the test's repository. Without git, the test is skipped.
func Git(t *testing.T, commands ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	for _, command := range commands {
		git := exec.Command("git", strings.Fields("-c user.name=test -c user.email=test@example.com "+command)...)
		git.Dir = Path(t, ".")
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", command, err, output)
		}
	}
}

// View returns the view from the test's repository.
func View(t *testing.T) model.View {
	t.Helper()
	return model.View{Root: Path(t, ".")}
}
