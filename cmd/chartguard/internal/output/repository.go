package output

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/chartguard/chartguard/lint"
)

// repository is the root of the git checkout around the working folder, or else that folder.
// A code host knows files by their path from there.
type repository struct{ root, workingDir string }

func findRepository() repository {
	dir, err := os.Getwd()
	if err != nil {
		return repository{}
	}
	dir = resolved(dir)
	for root := dir; ; root = filepath.Dir(root) {
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			return repository{root, dir}
		}
		if root == filepath.Dir(root) {
			return repository{dir, dir}
		}
	}
}

// locate names a place as a code host does: from the root, with links resolved.
// A place inside an archive becomes the archive, with no line.
func (r repository) locate(at lint.Location) lint.Location {
	path := filepath.FromSlash(at.File)
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.workingDir, path)
	}
	if archive, _, inside := strings.Cut(path, ".tgz"+string(filepath.Separator)); inside {
		if info, err := os.Stat(archive + ".tgz"); err == nil && !info.IsDir() {
			path, at = archive+".tgz", lint.Location{}
		}
	}
	if relative, err := filepath.Rel(r.root, resolved(path)); err == nil {
		path = relative
	}
	at.File = filepath.ToSlash(path)
	return at
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// locateWithLine places a finding for a consumer that insists on a line. Without one it
// is put at the top of the file, and the remark says that this is not its line.
func (r repository) locateWithLine(f lint.Finding) (at lint.Location, remark string) {
	if at = r.locate(site(f)); at.Line == 0 {
		at.Line, remark = 1, "(About "+place(site(f))+", not this line.)"
	}
	return at, remark
}
