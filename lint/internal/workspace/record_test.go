package workspace

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestAChangeIsMatchedWithWhatWasRead(t *testing.T) {
	t.Parallel()
	testfiles.Make(t, testfiles.Files{
		"env/current": "-> v1", "env/v1/values.yaml": "-> ../shared.yaml", "env/shared.yaml": "", "env/other.yaml": "",
		"listed/a": "", "seen": "", "loop": "-> loop", "searched/a": "",
	})
	files := New(testfiles.View(t)).Recorded()
	reads := files.During(func() {
		_, _ = files.ReadRegular("env/current/values.yaml", 1)
		_, _ = files.ReadDir("listed")
		_, _ = files.Shared().ReadRegular("searched/a", 1)
		for _, name := range []string{"absent.yaml", "module/chart/Chart.yaml", "seen", "loop/a"} {
			files.Has(name)
		}
	})
	const unread, near, read = "unread", "near", "read"
	for name, want := range map[string]string{
		"env/current": read, "env/v1/values.yaml": read, "env/shared.yaml": read, "absent.yaml": read, "module": read, "loop": read,
		"listed/b": near, "seen": near, "env/other.yaml": unread, "searched/a": unread,
	} {
		changed, got := Changed{files.Abs(name): true}, unread
		if len(changed.Among(reads)) > 0 {
			got = read
		} else if len(changed.Near(reads)) > 0 {
			got = near
		}
		testfiles.Equal(t, name+" is "+want, name+" is "+got)
	}
	testfiles.Equal(t, model.ReadContent|model.FoundFile, files.Reads()[files.Abs("searched/a")])
}

func TestAnOverlayShowsWhatSavingWouldLeave(t *testing.T) {
	t.Parallel()
	root := testfiles.Make(t, testfiles.Files{"a/edited": "old", "a/deleted": "old", "a/kept": "old", "gone/file": "old", "link": "-> a"})
	view, err := NewView(root, map[string][]byte{"link/edited": []byte("new"), "a/deleted": nil, "gone": nil, "a/new/empty": {}})
	testfiles.Must(t, err)
	files := New(view)
	for name, want := range map[string]string{
		"a/edited": "new", "link/edited": "new", "a/kept": "old", "a/deleted": "absent", "gone/file": "absent", "link/new/empty": "",
	} {
		testfiles.Equal(t, name+": "+want, name+": "+textAt(t, files, name))
	}
	testfiles.Equal(t, []string{"link/edited", "link/kept", "link/new"}, files.Glob("link/*"))
	testfiles.Equal(t, "old", testfiles.Read(t, "a/edited"))
}
