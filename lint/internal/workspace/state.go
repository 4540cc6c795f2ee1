package workspace

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// StateOf returns a text that changes with all that some access could learn of a path, and when that was last written.
func (w Workspace) StateOf(path string, access model.Access, limit int64) (state string, modified time.Time) {
	info, err := w.Lstat(path)
	switch {
	case err != nil:
		return err.Error(), modified
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := w.LinkTarget(path)
		return fmt.Sprint("link ", target, err), info.ModTime()
	case info.IsDir() && access&model.ReadListing == 0:
		return "folder", modified
	case info.IsDir():
		entries, err := w.ReadDir(path)
		digest := sha256.New()
		for _, entry := range entries {
			_, _ = fmt.Fprintf(digest, "%q %s\n", entry.Name(), entry.Type())
		}
		return fmt.Sprintf("folder %x %v", digest.Sum(nil), err), info.ModTime()
	case access == model.LeftOut:
		return fmt.Sprint(info.Mode(), info.Size() <= model.MaxLeftOutSize), info.ModTime()
	case access&(model.ReadContent|model.Carried) == 0:
		return fmt.Sprint(info.Mode().Type(), info.Size()), info.ModTime()
	}
	data, err := w.ReadRegular(path, limit)
	return fmt.Sprintf("file %x %v", sha256.Sum256(data), err), info.ModTime()
}

// BuildID differs between any two builds of this program that may behave otherwise. It is empty if nothing tells.
var BuildID = sync.OnceValue(func() string {
	info, isKnown := debug.ReadBuildInfo()
	if !isKnown {
		return ""
	}
	// A release is the same wherever it is downloaded to.
	if info.Main.Sum != "" || slices.Contains(info.Settings, debug.BuildSetting{Key: "vcs.modified", Value: "false"}) {
		return info.String()
	}
	program, _ := os.Executable() // Without it there is no such file.
	file, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info, program, file.Size(), file.ModTime().UnixNano())
})
