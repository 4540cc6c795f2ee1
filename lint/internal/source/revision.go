package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/disk"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Revision is an earlier state of the git repository around the working folder.
type Revision struct {
	name, commit string
	root         string
	limits       model.Limits
	// copy mirrors the parts of the revision that were exported. It is made on first use.
	copy     *os.Root
	exported map[string]bool
}

// OpenRevision looks up a branch, tag or commit. The caller must Close it.
func OpenRevision(ctx context.Context, name string, limits model.Limits) (*Revision, error) {
	root, err := git(ctx, ".", nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("finding the changes since %s: %w", name, err)
	}
	r := &Revision{name: name, root: disk.Real(strings.TrimRight(string(root), "\r\n")), limits: limits, exported: map[string]bool{}}
	commit, err := git(ctx, r.root, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("git knows no revision %q; in a shallow clone, fetch it first", name)
	}
	r.commit = strings.TrimSpace(string(commit))
	return r, nil
}

// Close removes the exported files.
func (r *Revision) Close() error {
	if r.copy == nil {
		return nil
	}
	return errors.Join(r.copy.Close(), os.RemoveAll(r.copy.Name()))
}

// Changed lists the files that were changed, committed or not, since the working tree
// parted from the revision. What happened only on the revision's side is not listed.
func (r *Revision) Changed(ctx context.Context) ([]string, error) {
	base := r.commit
	// A shallow clone may lack the common ancestor.
	if ancestor, err := git(ctx, r.root, nil, "merge-base", r.commit, "HEAD"); err == nil {
		base = strings.TrimSpace(string(ancestor))
	}
	var files []string
	for _, command := range [][]string{
		{"diff", "--name-only", "--no-renames", "-z", base, "--"},
		{"ls-files", "--others", "--exclude-standard", "-z"},
	} {
		listed, err := gitFiles(ctx, r.root, command...)
		if err != nil {
			return nil, err
		}
		files = append(files, listed...)
	}
	return files, nil
}

// Export copies a chart as it was, with all that it reads, and returns the path of the copy.
// That is empty if the chart did not exist.
func (r *Revision) Export(ctx context.Context, chart string) (string, error) {
	name, err := filepath.Rel(r.root, disk.Real(chart))
	if err != nil || !filepath.IsLocal(name) {
		return "", nil
	}
	if err := r.makeCopy(); err != nil {
		return "", err
	}
	old := filepath.Join(r.copy.Name(), name)
	// Each round may bring links and dependencies that name more inputs.
	for known := 0; ; {
		inputs := chartInputs(old, r.limits.FileSize)
		if len(inputs) <= known {
			break
		}
		known = len(inputs)
		if err := r.exportAll(ctx, inputs); err != nil {
			return "", fmt.Errorf("%s at %s: %w", chart, r.name, err)
		}
	}
	if info, err := os.Stat(old); err != nil || info.IsDir() && !isChartFolder(old) {
		return "", nil
	}
	return disk.Display(old), r.lendArchives(name)
}

// Relabel rewrites the paths of exported files in a text as git names them: main:charts/edge.
func (r *Revision) Relabel(text string) string {
	if r.copy == nil {
		return text
	}
	folder := disk.Display(r.copy.Name())
	return strings.NewReplacer(folder+"/", r.name+":", folder, r.name+":.").Replace(text)
}

func (r *Revision) makeCopy() error {
	if r.copy != nil {
		return nil
	}
	folder, err := os.MkdirTemp("", "chartguard-")
	if err != nil {
		return err
	}
	if r.copy, err = os.OpenRoot(disk.Real(folder)); err != nil {
		return errors.Join(err, os.Remove(folder))
	}
	// This marks the copy as the repository that its links may not leave.
	return r.copy.Mkdir(".git", 0o700)
}

// blob is a file or a link in a commit.
type blob struct {
	id, name string
	size     int64
	isLink   bool
}

func (r *Revision) exportAll(ctx context.Context, inputs []string) error {
	blobs, err := r.list(ctx, inputs)
	if err != nil || len(blobs) == 0 {
		return err
	}
	var ids strings.Builder
	for _, b := range blobs {
		ids.WriteString(b.id + "\n")
	}
	// Unlike checkout and archive, cat-file runs no filters and drops no files.
	contents, err := git(ctx, r.root, strings.NewReader(ids.String()), "cat-file", "--batch")
	if err != nil {
		return err
	}
	for _, b := range blobs {
		if _, contents, _ = bytes.Cut(contents, []byte("\n")); int64(len(contents)) <= b.size {
			return fmt.Errorf("git did not return %s", b.name)
		}
		if err := r.write(b, contents[:b.size]); err != nil {
			return err
		}
		contents = contents[b.size+1:]
	}
	return nil
}

// list returns the blobs at and below some paths of the copy that are still to be exported.
func (r *Revision) list(ctx context.Context, inputs []string) ([]blob, error) {
	command := []string{"ls-tree", "-r", "--long", "-z", r.commit, "--"}
	for _, input := range inputs {
		name, err := filepath.Rel(r.copy.Name(), input)
		if err != nil {
			return nil, err
		}
		command = append(command, filepath.ToSlash(name))
	}
	listing, err := git(ctx, r.root, nil, command...)
	if err != nil {
		return nil, err
	}
	var blobs []blob
	var total int64
	for _, record := range records(listing) {
		description, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(description)
		if len(fields) != 4 || fields[1] != "blob" || r.exported[name] {
			continue
		}
		size, err := strconv.ParseInt(fields[3], 10, 64)
		if err != nil {
			return nil, fmt.Errorf("git cannot tell the size of %s; in a partial clone, fetch it first", name)
		}
		if total += size; total > r.limits.ChartSize {
			return nil, chartTooLarge(name, r.limits)
		}
		blobs = append(blobs, blob{id: fields[2], name: name, size: size, isLink: fields[0] == "120000"})
	}
	return blobs, nil
}

func (r *Revision) write(b blob, data []byte) error {
	r.exported[b.name] = true
	if err := r.copy.MkdirAll(path.Dir(b.name), 0o700); err != nil {
		return err
	}
	if b.isLink {
		return r.copy.Symlink(string(data), b.name)
	}
	return r.copy.WriteFile(b.name, data, 0o600)
}

// lendArchives gives the old chart today's downloaded dependencies, if git kept none of its own.
func (r *Revision) lendArchives(chart string) error {
	folder := filepath.Join(chart, subchartsFolder)
	isArchive := func(entry os.DirEntry) bool { return entry.Type().IsRegular() && isArchiveName(entry.Name()) }
	if kept, _ := os.ReadDir(filepath.Join(r.copy.Name(), folder)); slices.ContainsFunc(kept, isArchive) {
		return nil
	}
	if !(disk.Repository{Root: r.root}).Holds(filepath.Join(r.root, folder)) {
		return nil
	}
	var declared []dependency
	for _, name := range dependencyFiles {
		data, _ := r.copy.ReadFile(filepath.Join(chart, name))
		declared = append(declared, dependencies(data)...)
	}
	entries, _ := os.ReadDir(filepath.Join(r.root, folder))
	for _, entry := range entries {
		isWanted := func(d dependency) bool { return !d.isLocal() && strings.HasPrefix(entry.Name(), d.Name+"-") }
		if !isArchive(entry) || !slices.ContainsFunc(declared, isWanted) {
			continue
		}
		data, err := disk.ReadRegular(filepath.Join(r.root, folder, entry.Name()), r.limits.FileSize)
		if err != nil {
			return err
		}
		if err := r.write(blob{name: path.Join(filepath.ToSlash(folder), entry.Name())}, data); err != nil {
			return err
		}
	}
	return nil
}
