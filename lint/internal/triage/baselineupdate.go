package triage

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Run is what a run looked at and found.
type Run struct {
	Targets []CheckedTarget
	// Flags stands for the flags that make the run differ from what the config describes. It is empty without any.
	Flags string
	// DisabledRules were not evaluated.
	DisabledRules []string
	// Whole is set if the run took every target that it could find, and Listed if the config lists those.
	Whole, Listed bool
}

// CheckedTarget is a chart, a stack or a file of manifests with its findings.
type CheckedTarget struct {
	// Name is a path, or a stack's name. Path is the path in it, if it has one.
	Name, Path string
	// Root is where it starts if it is a cluster, and Variant its environment or destination.
	Root, Variant string
	// ValuesFiles are those of the command line.
	ValuesFiles []string
	// Complete is set if nothing of it was left out, and Explored if latent findings were looked for.
	Complete, Explored bool
	Findings           []model.Sourced
}

func (b *Baseline) nameFrom(t CheckedTarget, folder string) string {
	if t.Name == t.Path {
		return b.relativePath(t.Path, folder)
	}
	return strings.Replace(t.Name, " in "+t.Path, " in "+b.relativePath(t.Path, folder), 1)
}

// Update adds the findings of a run to the file, and drops the entries that the run would have found
// again if they still held. It starts from the file as it is now, which another shard may have changed.
func (b *Baseline) Update(run Run) error {
	return b.files.Update(b.path, maxBaselineSize, func(old []byte) (_ []byte, err error) {
		if b.file, err = parseBaseline(b.path, old); err != nil {
			return nil, err
		}
		current, former := b.byName(run, b.folder), b.byName(run, b.oldFolders...)
		b.file.Findings = slices.DeleteFunc(b.file.Findings, func(entry baselineEntry) bool {
			if targets := current[entry.Target]; len(targets) > 0 {
				return run.lookedAt(entry, targets)
			}
			return run.Whole && b.isGone(entry)
		})
		b.file.FromVersion1 = slices.DeleteFunc(b.file.FromVersion1, func(entry baselineEntry) bool {
			if targets := former[entry.Target]; len(targets) > 0 {
				return run.lookedAt(entry, targets)
			}
			return run.Whole && run.Listed && !slices.ContainsFunc(b.oldFolders, func(folder string) bool { return b.exists(folder, entry.Target) })
		})
		for _, target := range run.Targets {
			for _, f := range target.Findings {
				entry := b.entryOf(f, target, run.Flags)
				for _, entry.Where = range b.placesOf(target, f) {
					b.file.Findings = append(b.file.Findings, entry)
				}
			}
		}
		b.indexes = nil
		return b.file.encode()
	})
}

// byName holds the targets by the name that they have from each of some folders. The config may list a chart twice.
func (b *Baseline) byName(run Run, folders ...string) map[string][]CheckedTarget {
	targets := map[string][]CheckedTarget{}
	for _, folder := range folders {
		for _, target := range run.Targets {
			name := b.nameFrom(target, folder)
			targets[name] = append(targets[name], target)
		}
	}
	return targets
}

// lookedAt reports whether checking an entry's targets in this way would have found it.
func (run Run) lookedAt(entry baselineEntry, targets []CheckedTarget) bool {
	return entry.Flags == run.Flags && !slices.Contains(run.DisabledRules, entry.Rule) &&
		!slices.ContainsFunc(targets, func(target CheckedTarget) bool { return !target.Complete }) &&
		(!entry.Latent || slices.ContainsFunc(targets, func(target CheckedTarget) bool { return target.Explored }))
}

// isGone reports whether the chart or the file of an entry has been removed. A stack of the config has neither.
func (b *Baseline) isGone(entry baselineEntry) bool {
	path := cmp.Or(entry.File, entry.Target)
	return isOnDisk(path) && !b.exists(b.folder, path)
}

func (b *Baseline) exists(folder, path string) bool { return b.files.Has(filepath.Join(folder, path)) }

func (b *Baseline) entryOf(f model.Sourced, target CheckedTarget, flags string) baselineEntry {
	entry := baselineEntry{
		Target: b.nameFrom(target, b.folder), Flags: flags, Rule: f.Finding.Rule, Object: objectName(f.Finding),
		Severity: f.Finding.Severity, Latent: f.Finding.Latent, Fingerprint: b.relativeIdentity(f.Identity, b.folder).Fingerprint(),
	}
	if target.Name != target.Path {
		entry.File = b.relativePath(target.Path, b.folder)
	}
	return entry
}
