package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// FindRevision looks up a branch, tag or commit in the git repository around the root. It returns the commit
// at which the working tree has parted from that, so what happened only on the other side is no change.
func (w Workspace) FindRevision(ctx context.Context, name string) (revision model.Revision, err error) {
	root, err := git(ctx, w.view.Root, "rev-parse", "--show-toplevel")
	if err != nil {
		return revision, fmt.Errorf("finding the changes since %s: %w", name, err)
	}
	revision = model.Revision{Name: name, Root: Disk.Real(strings.TrimRight(root, "\r\n"))}
	if revision.Commit, err = mergeBase(ctx, revision.Root, name); err != nil {
		return revision, err
	}
	for _, command := range [][]string{
		{"diff", "--name-only", "--no-renames", "--ignore-submodules=none", "-z", revision.Commit, "--"},
		{"ls-files", "--others", "--exclude-standard", "-z"},
	} {
		listed, err := gitFiles(ctx, revision.Root, command...)
		if err != nil {
			return revision, err
		}
		revision.Changed = append(revision.Changed, listed...)
	}
	for path := range w.view.Overlay {
		if Contains(revision.Root, path) {
			revision.Changed = append(revision.Changed, path)
		}
	}
	slices.Sort(revision.Changed)
	revision.Changed = slices.Compact(revision.Changed)
	return revision, nil
}

func mergeBase(ctx context.Context, root, name string) (string, error) {
	commit, unknown := git(ctx, root, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if commit = strings.TrimSpace(commit); unknown == nil {
		if ancestor, err := git(ctx, root, "merge-base", commit, "HEAD"); err == nil {
			return strings.TrimSpace(ancestor), nil
		}
	}
	const cure = "run git fetch --unshallow, or give actions/checkout fetch-depth: 0"
	switch shallow, _ := git(ctx, root, "rev-parse", "--is-shallow-repository"); {
	case unknown != nil && strings.HasPrefix(shallow, "true"):
		return "", fmt.Errorf("git knows no revision %q in this shallow clone: fetch that branch and %s", name, cure)
	case unknown != nil:
		return "", fmt.Errorf("git knows no revision %q: fetch it first", name)
	case strings.HasPrefix(shallow, "true"):
		return "", fmt.Errorf("this shallow clone lacks the commit at which HEAD has parted from %s: %s", name, cure)
	}
	// The two histories have nothing in common.
	return commit, nil
}

// Renames returns, by its absolute path, the path that each moved file had in a revision, as far as git can tell.
func Renames(ctx context.Context, revision model.Revision) map[string]string {
	// Each record is a status and two paths.
	records, _ := gitFiles(ctx, revision.Root, "diff", "--name-status", "--find-renames", "--diff-filter=R", "-z", revision.Commit, "--")
	earlier := map[string]string{}
	for ; len(records) >= 3; records = records[3:] {
		earlier[records[2]] = records[1]
	}
	return earlier
}

// Remotes returns the URLs of the remotes of the git repository around a folder, if there is one.
func Remotes(ctx context.Context, folder string) []string {
	output, _ := git(ctx, folder, "config", "--get-regexp", `^remote\..*\.url$`)
	var urls []string
	for line := range strings.Lines(output) {
		_, url, _ := strings.Cut(strings.TrimSpace(line), " ")
		urls = append(urls, url)
	}
	return urls
}
