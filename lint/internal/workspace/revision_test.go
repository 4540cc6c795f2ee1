package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func displayAll(paths []string) (names []string) {
	for _, path := range paths {
		names = append(names, Display(path))
	}
	return names
}

func TestChangedListsOnlyOurSide(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{"edited": "", "moved": "text", "theirs": "", ".gitignore": "built"})
	testfiles.Git(t, "init -b main", "add .", "commit -m one", "branch ours")
	testfiles.Write(t, testfiles.Files{"theirs": "new"})
	testfiles.Git(t, "commit -am two", "checkout ours", "mv moved renamed", "commit -m three")
	testfiles.Write(t, testfiles.Files{"edited": "new", "sub/né w": "", "built": ""})
	t.Chdir("sub")

	revision, err := FindRevision(t.Context(), "main")
	testfiles.Must(t, err)
	changed, err := ChangedSince(t.Context(), revision)
	testfiles.Must(t, err)
	testfiles.Equal(t, []string{"../edited", "../moved", "../renamed", "né w"}, displayAll(changed))

	for _, name := range []string{"absent", "--output=x"} {
		_, err = FindRevision(t.Context(), name)
		testfiles.WantError(t, err, "git knows no revision")
	}
}

func openMain(t *testing.T) Workspace {
	t.Helper()
	revision, err := FindRevision(t.Context(), "main")
	testfiles.Must(t, err)
	files, err := At(t.Context(), revision)
	testfiles.Must(t, err)
	t.Cleanup(files.Close)
	return files
}

// survey says all that a workspace tells of a path.
func survey(files Workspace, path string) string {
	data, err := files.ReadRegular(path, 100)
	entries, _ := files.ReadDir(path)
	target, _ := files.ReadLink(path)
	text := fmt.Sprintln(string(data), err == nil, errors.Is(err, fs.ErrNotExist), target, files.Has(path), files.IsFolder(path), files.Real(path))
	for _, entry := range entries {
		text += fmt.Sprintln(entry.Name(), entry.Type())
	}
	return text
}

func TestARevisionShowsWhatItsCheckoutWould(t *testing.T) {
	random, names := rand.New(rand.NewPCG(3, 4)), []string{"a", "b c", "é", "file", "link", "folder"}
	pathOf := func(depth, choices int) string {
		path := "top"
		for range depth {
			path += "/" + names[random.IntN(choices)]
		}
		return path
	}
	tree := testfiles.Files{".gitattributes": "* export-ignore", "top/loop": "-> loop", "top/large": strings.Repeat("x", 101)}
	for i := range 30 {
		folder := pathOf(random.IntN(3), 3)
		tree[folder+"/file"] = fmt.Sprint("text ", i)
		tree[folder+"/link"] = "-> " + strings.Repeat("../", strings.Count(folder, "/")+1) + pathOf(random.IntN(3), len(names))
	}
	testfiles.Enter(t, tree)
	testfiles.Git(t, "init -b main", "add .", "commit -m one")
	want := map[string]string{"top/loop": survey(Disk, "top/loop"), "top/large": survey(Disk, "top/large")}
	for range 500 {
		path := pathOf(random.IntN(5), len(names))
		want[path] = survey(Disk, path)
	}
	matches := Disk.Glob("top/*/f*")
	testfiles.Must(t, os.RemoveAll("top"))

	files, got := openMain(t), map[string]string{}
	for path := range want {
		got[path] = survey(files, path)
	}
	testfiles.Equal(t, want, got)
	testfiles.Equal(t, matches, files.Glob("top/*/f*"))
}

func TestARevisionHasNothingOutsideItsRepository(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{"a/out": "-> ../../secret", "../secret": "secret"})
	testfiles.Git(t, "init -b main", "add .", "commit -m one")
	files := openMain(t)
	for _, path := range []string{"a/out", "../secret", ".git/config"} {
		if _, err := files.ReadRegular(path, 1000); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("reading %s gave %v", path, err)
		}
	}
	t.Chdir("a")
	testfiles.Equal(t, "main:a/out", files.Label("out"))
}
