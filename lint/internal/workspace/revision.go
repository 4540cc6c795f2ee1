package workspace

import (
	"context"
	"fmt"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// FindRevision looks up a branch, tag or commit in the git repository around the working folder.
func FindRevision(ctx context.Context, name string) (model.Revision, error) {
	root, err := git(ctx, ".", "rev-parse", "--show-toplevel")
	if err != nil {
		return model.Revision{}, fmt.Errorf("finding the changes since %s: %w", name, err)
	}
	revision := model.Revision{Name: name, Root: Disk.Real(strings.TrimRight(root, "\r\n"))}
	commit, err := git(ctx, revision.Root, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if err != nil {
		return model.Revision{}, fmt.Errorf("git knows no revision %q; in a shallow clone, fetch it first", name)
	}
	revision.Commit = strings.TrimSpace(commit)
	return revision, nil
}

// ChangedSince lists the files that were changed, committed or not, since the working tree
// parted from a revision. What happened only on the revision's side is not listed.
func ChangedSince(ctx context.Context, revision model.Revision) ([]string, error) {
	base := revision.Commit
	// A shallow clone may lack the common ancestor.
	if ancestor, err := git(ctx, revision.Root, "merge-base", revision.Commit, "HEAD"); err == nil {
		base = strings.TrimSpace(ancestor)
	}
	var files []string
	for _, command := range [][]string{
		{"diff", "--name-only", "--no-renames", "-z", base, "--"},
		{"ls-files", "--others", "--exclude-standard", "-z"},
	} {
		listed, err := gitFiles(ctx, revision.Root, command...)
		if err != nil {
			return nil, err
		}
		files = append(files, listed...)
	}
	return files, nil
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
