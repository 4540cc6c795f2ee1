package deployer

import (
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// provenance is what a release was made from. A change is matched with it.
type provenance struct {
	// declaredBy are the objects and entries that describe it, and inputs the files in which those are written.
	declaredBy []*yaml.Node
	inputs     []string
	// reads is what was read to work it out. The marks of a release share it.
	reads model.Reads
	// fedBy holds patterns for the files that the deployer would read for it, if it cannot be followed here.
	fedBy []string
	// kind says why it was left out, if it was.
	kind BlindSpotKind
	// isGuess is set if it was declared by a chart whose real values are not known.
	isGuess bool
}

// inherited returns the provenance of a part of the release.
func (p *provenance) inherited() provenance {
	if p.reads == nil {
		p.reads = model.Reads{}
	}
	return provenance{declaredBy: slices.Clip(p.declaredBy), inputs: slices.Clip(p.inputs), reads: p.reads}
}

// Reads adds files to those in which the release is written.
func (p *provenance) Reads(paths ...string) { p.inputs = append(p.inputs, paths...) }

// DeclaredBy adds an object or an entry to those that describe the release.
func (p *provenance) DeclaredBy(source yamlpos.Source) {
	if !slices.Contains(p.declaredBy, source.Root) {
		p.declaredBy = append(p.declaredBy, source.Root)
		p.Reads(source.File.Paths()...)
	}
}

// Restart drops what the release has inherited, and has some objects or entries describe it.
func (p *provenance) Restart(sources ...yamlpos.Source) {
	*p = provenance{}
	for _, source := range sources {
		p.DeclaredBy(source)
	}
}

// Inherit adds all that has been read for another release, or for the file that declares this one.
func (d *Release) Inherit(other *Release) {
	d.Reads(other.inputs...)
	workspace.Merge(d.inherited().reads, other.reads)
}

// FedBy adds patterns, as absolute paths, for the files and folders that the deployer would read for the release.
func (p *provenance) FedBy(patterns ...string) {
	for _, pattern := range patterns {
		p.fedBy = append(p.fedBy, filepath.ToSlash(pattern))
	}
}

// Track runs some work for a release, and adds what that reads to the release's record and the tree's.
func (t *Tree) Track(d *Release, work func()) {
	reads := t.Files.During(work)
	workspace.Merge(d.inherited().reads, reads)
	workspace.Merge(t.reads, reads)
}

// ChangedReads returns the changed files that were read for any part of the tree.
func (t *Tree) ChangedReads() []string {
	if len(t.Changed) == 0 {
		return nil
	}
	files := t.Changed.Among(t.reads)
	for _, d := range t.Releases {
		files = append(files, t.ChangedAmong(append([]string{d.At.File}, d.inputs...)...)...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// HasRead reports whether a file was read for any part of the tree.
func (t *Tree) HasRead(name string) bool {
	return t.Inputs[name] || t.reads[t.Files.Real(name)]&model.ReadContent != 0 ||
		slices.ContainsFunc(t.Releases, func(d *Release) bool { return slices.Contains(d.inputs, name) })
}

// ChangedAmong returns the changed files that reading some paths would come upon.
func (r *Reader) ChangedAmong(paths ...string) []string {
	if len(r.Changed) == 0 {
		return nil
	}
	return r.Changed.Among(r.Files.ReadsOf(paths...))
}

// feedsOf returns the changed files that a release was made from.
func (r *Reader) feedsOf(d *Release) []string {
	return slices.Concat(r.ChangedAmong(append([]string{d.At.File}, d.inputs...)...), r.Changed.Among(d.reads))
}
