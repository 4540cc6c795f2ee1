package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func displayAll(files Workspace, paths []string) (names []string) {
	for _, path := range paths {
		names = append(names, files.Display(path))
	}
	return names
}

func TestChangedListsOnlyOurSide(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{"edited": "", "moved": "text", "theirs": "", ".gitignore": "built"})
	testfiles.Git(t, "init -b main", "add .", "commit -m one", "branch ours")
	testfiles.Write(t, testfiles.Files{"theirs": "new"})
	testfiles.Git(t, "commit -am two", "checkout ours", "mv moved renamed", "commit -m three")
	testfiles.Write(t, testfiles.Files{"edited": "new", "sub/né w": "", "built": ""})
	files := New(model.View{Root: testfiles.Path(t, "sub")})

	revision, err := files.FindRevision(t.Context(), "main")
	testfiles.Must(t, err)
	testfiles.Equal(t, []string{"../edited", "../moved", "../renamed", "né w"}, displayAll(files, revision.Changed))
	testfiles.Equal(t, "../moved", files.Display(Renames(t.Context(), revision)[files.Abs("../renamed")]))
	testfiles.Equal(t, "", textAt(t, openMain(t), "theirs"))

	for _, name := range []string{"absent", "--output=x"} {
		_, err = New(testfiles.View(t)).FindRevision(t.Context(), name)
		testfiles.WantError(t, err, "git knows no revision")
	}
}

func openMain(t *testing.T) Workspace {
	t.Helper()
	revision, err := New(testfiles.View(t)).FindRevision(t.Context(), "main")
	testfiles.Must(t, err)
	files, err := New(testfiles.View(t)).At(t.Context(), revision)
	testfiles.Must(t, err)
	t.Cleanup(files.Close)
	return files
}

// survey says all that a workspace tells of a path.
func survey(files Workspace, path string) string {
	data, err := files.ReadRegular(path, 100)
	entries, _ := files.ReadDir(path)
	target, _ := files.tree.ReadLink(files.Abs(path))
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
	want := map[string]string{"top/loop": survey(New(testfiles.View(t)), "top/loop"), "top/large": survey(New(testfiles.View(t)), "top/large")}
	for range 500 {
		path := pathOf(random.IntN(5), len(names))
		want[path] = survey(New(testfiles.View(t)), path)
	}
	matches := New(testfiles.View(t)).Glob("top/*/f*")
	testfiles.Must(t, os.RemoveAll("top"))

	files, got := openMain(t), map[string]string{}
	for path := range want {
		got[path] = survey(files, path)
	}
	testfiles.Equal(t, want, got)
	testfiles.Equal(t, matches, files.Glob("top/*/f*"))
}

func textAt(t *testing.T, files Workspace, path string) string {
	t.Helper()
	data, err := files.ReadRegular(path, 1000)
	if errors.Is(err, fs.ErrNotExist) {
		return "absent"
	}
	testfiles.Must(t, err)
	return string(data)
}

func TestWhatGitDoesNotTrackIsAsOnDisk(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{"a/out": "-> ../../copy", "../copy": "outside", ".gitignore": "local\ncharts/", "a/Chart.yaml": ""})
	testfiles.Git(t, "init -b main", "add .", "commit -m one")
	testfiles.Write(t, testfiles.Files{"local": "ignored", "new/file": "new", "a/charts/kit.tgz": "downloaded today"})
	files := openMain(t)
	for path, want := range map[string]string{"../copy": "outside", "local": "ignored", "new/file": "absent", "a/charts/kit.tgz": "absent", ".git/config": "absent"} {
		testfiles.Equal(t, want, textAt(t, files, path))
	}
	testfiles.Equal(t, false, files.RepositoryOf("a").Holds("a/out"))
	files.view.Root = testfiles.Path(t, "a")
	testfiles.Equal(t, "main:a/Chart.yaml", files.Label("Chart.yaml"))
}

func TestARevisionHasTheLineEndsOfTheCheckout(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{".gitattributes": "*.txt text eol=crlf", "same.txt": "a\r\n", "edited.txt": "a\r\n", "plain": "a\n"})
	testfiles.Git(t, "init -b main", "add .", "commit -m one")
	testfiles.Write(t, testfiles.Files{"edited.txt": "b\r\n", "plain": "b\n"})
	files := openMain(t)
	testfiles.Equal(t, []string{"a\r\n", "a\r\n", "a\n"}, []string{textAt(t, files, "same.txt"), textAt(t, files, "edited.txt"), textAt(t, files, "plain")})
}

func TestASubmoduleIsReadAtTheCommitThatTheRevisionNames(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{"moved/file": "old", "still/file": "same"})
	for _, folder := range []string{"moved", "still"} {
		testfiles.Git(t, "-C "+folder+" init", "-C "+folder+" add .", "-C "+folder+" commit -m one")
	}
	testfiles.Git(t, "init -b main", "add .", "commit -m one")
	testfiles.Write(t, testfiles.Files{"moved/file": "new"})
	testfiles.Git(t, "-C moved commit -am two")
	files := openMain(t)
	testfiles.Equal(t, []string{"old", "same"}, []string{textAt(t, files, "moved/file"), textAt(t, files, "still/file")})
}

func TestAShallowCloneIsToldTheCure(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{"file": ""})
	testfiles.Git(t, "init -b main", "add .", "commit -m one", "checkout -b ours", "commit --allow-empty -m two",
		"clone --depth=1 --no-single-branch --no-local . ../clone")
	clone := New(model.View{Root: testfiles.Path(t, "../clone")})
	for _, name := range []string{"origin/main", "absent"} {
		_, err := clone.FindRevision(t.Context(), name)
		testfiles.WantError(t, err, "git fetch --unshallow")
	}
}
