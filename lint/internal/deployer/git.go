package deployer

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// GitRoots lists the folders that a deployer's path may start from, the likeliest first.
func (r *Reader) GitRoots(file string) []string {
	folder := r.Files.Real(filepath.Dir(file))
	top := r.Files.RepositoryOf(folder).Root
	var roots []string
	for ; folder != top && workspace.Contains(top, folder); folder = filepath.Dir(folder) {
		roots = append([]string{folder}, roots...)
	}
	return append(append([]string{top}, roots...), r.Files.RepositoryOf(".").Root, r.Files.Abs("."))
}

// repositoryName is what stays of a URL in a fork or a mirror.
func repositoryName(url string) string {
	return strings.ToLower(strings.TrimSuffix(path.Base(strings.ReplaceAll(url, ":", "/")), ".git"))
}

// IsOwn reports whether a git repository is known to be the one that holds a file.
func (t *Tree) IsOwn(file, url string) bool {
	return t.ownRepositories[repositoryName(url)] ||
		slices.ContainsFunc(t.Remotes(filepath.Dir(file)), func(remote string) bool { return repositoryName(remote) == repositoryName(url) })
}

// IsOther reports whether a git repository is known not to be the one that holds a file. The first source of a tree
// is the one that it is deployed from, whatever its name. url may also be the name of a source that is not at hand.
func (t *Tree) IsOther(file, url string) bool {
	return len(t.ownRepositories) > 0 && strings.Contains(url, "/") && len(t.Remotes(filepath.Dir(file))) > 0 && !t.IsOwn(file, url)
}

// FolderInGit returns the folder that a file names in a git repository, and that repository's root, if it is
// this one. A repository under another name is taken for this one if it has the folder, unless git says otherwise.
func (t *Tree) FolderInGit(file, url, name string) (folder, root string) {
	if name = path.Clean("./" + name); name == "." && !t.IsOwn(file, url) || t.IsOther(file, url) {
		return "", ""
	}
	for _, root := range t.GitRoots(file) {
		if folder := filepath.Join(root, filepath.FromSlash(name)); t.Files.IsFolder(folder) && t.Files.RepositoryOf(root).Holds(folder) {
			t.ownRepositories[repositoryName(url)] = true
			return folder, root
		}
	}
	return "", ""
}

// Trust takes a git repository for this one.
func (t *Tree) Trust(url string) { t.ownRepositories[repositoryName(url)] = true }

// MissingFolders returns the patterns that a path with variables, or one that was not found, may stand for in this
// repository. It may lie in a submodule that is not checked out.
func (t *Tree) MissingFolders(file, url, name string) []string {
	pattern := path.Clean("./" + AsPattern(strings.ReplaceAll(name, model.UnknownText, "*")))
	if t.IsOther(file, url) || strings.Trim(pattern, "./*") == "" {
		return nil
	}
	return []string{filepath.Join(t.GitRoots(file)[0], pattern)}
}
