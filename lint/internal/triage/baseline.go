package triage

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Baseline hides the findings that a file lists, until they get worse.
type Baseline struct {
	files workspace.Workspace
	path  string
	// folder is the one that the file's paths start from.
	folder string
	// oldFolders are those from which a run that wrote version 1 may have started.
	oldFolders []string
	file       baselineFile
	// indexes holds the file's entries by the version that wrote them, once they are needed.
	indexes map[int]entryIndex
}

// NewBaseline returns an empty baseline that is kept at path. config is the config file's path, if there is one.
func NewBaseline(files workspace.Workspace, path, config string) *Baseline {
	folder := files.Real(filepath.Dir(path))
	oldFolders := []string{files.Abs("."), folder, files.Real(filepath.Dir(config)), files.RepositoryOf(folder).Root}
	slices.Sort(oldFolders)
	return &Baseline{files: files, path: path, folder: folder, oldFolders: slices.Compact(oldFolders)}
}

// Read reads the file.
func (b *Baseline) Read() error {
	data, err := b.files.ReadRegular(b.path, maxBaselineSize)
	if err == nil {
		b.file, err = parseBaseline(b.path, data)
	}
	return err
}

// Split sorts the findings of a target into those that the baseline lacks and those that it knows. A finding is not
// known if it has become graver, is declared where it was latent, or shows in a further place.
func (b *Baseline) Split(target CheckedTarget, findings []model.Sourced) (unknown, known []model.Sourced) {
	if b.indexes == nil {
		b.indexes = map[int]entryIndex{baselineVersion: indexOf(b.file.Findings), 1: indexOf(b.file.FromVersion1)}
	}
	for _, f := range findings {
		if b.covers(b.indexes[baselineVersion], target, f, b.folder) ||
			slices.ContainsFunc(b.oldFolders, func(folder string) bool { return b.covers(b.indexes[1], target, f, folder) }) {
			known = append(known, f)
		} else {
			unknown = append(unknown, f)
		}
	}
	return unknown, known
}

// entryIndex holds entries by their fingerprint, and by their rule.
type entryIndex map[string][]baselineEntry

func indexOf(entries []baselineEntry) entryIndex {
	index := entryIndex{}
	for _, entry := range entries {
		index[entry.Fingerprint] = append(index[entry.Fingerprint], entry)
		index[entry.Rule] = append(index[entry.Rule], entry)
	}
	return index
}

// covers reports whether some entries, with paths from folder, hide a finding wherever it shows.
func (b *Baseline) covers(index entryIndex, target CheckedTarget, f model.Sourced, folder string) bool {
	if len(index) == 0 {
		return false
	}
	var accepted []string
	for _, entry := range slices.Concat(b.entriesFor(index, f, folder), b.wordedEntriesFor(index, target, f, folder)) {
		if (f.Finding.Latent || !entry.Latent) && f.Finding.Severity.Rank() <= entry.Severity.Rank() {
			accepted = append(accepted, entry.Where)
		}
	}
	// An entry that names no place holds everywhere. A latent finding belongs to none.
	return slices.Contains(accepted, "") || f.Finding.Latent && len(accepted) > 0 ||
		!slices.ContainsFunc(b.placesOf(target, f), func(place string) bool { return !slices.Contains(accepted, place) })
}

// entriesFor returns the entries with a finding's fingerprint. That has the object's name only while its template
// writes several of the kind, and the release's only while a stack has several of the chart. Those others may have
// come or gone since, so the finding is looked for in each form.
func (b *Baseline) entriesFor(index entryIndex, f model.Sourced, folder string) (entries []baselineEntry) {
	identity := b.relativeIdentity(f.Identity, folder)
	for _, name := range []string{"", f.FullIdentity.Name} {
		for _, release := range []string{"", f.FullIdentity.Release} {
			identity.Name, identity.Release = name, release
			// An entry that does not tell the others apart must not hide them all.
			isVaguer := name == "" && f.Identity.Name != "" || release == "" && f.Identity.Release != ""
			for _, entry := range index[identity.Fingerprint()] {
				if !isVaguer || entry.Object == objectName(f.Finding) {
					entries = append(entries, entry)
				}
			}
		}
	}
	return entries
}

// wordedRules are those whose fingerprints were made from a message in the entries that name no place.
var wordedRules = []string{"compat/difference", "compat/oldest-helm"}

// wordedEntriesFor migrates the entries whose fingerprint was made from a message. Their target, rule and object stand for it.
func (b *Baseline) wordedEntriesFor(index entryIndex, target CheckedTarget, f model.Sourced, folder string) []baselineEntry {
	if !f.IsFurther && !slices.Contains(wordedRules, f.Finding.Rule) {
		return nil
	}
	// The first fault of a file has kept its fingerprint, and stands for no further one.
	first := f
	first.Identity.Key = f.FullIdentity.Key
	return slices.DeleteFunc(slices.Clone(index[f.Finding.Rule]), func(entry baselineEntry) bool {
		return entry.Where != "" || entry.Target != b.nameFrom(target, folder) || entry.Object != objectName(f.Finding) ||
			f.IsFurther && slices.Contains(b.entriesFor(index, first, folder), entry)
	})
}

// placesOf says where a finding shows: on a cluster, in the release of a deployer's file, or under some value sets.
func (b *Baseline) placesOf(target CheckedTarget, f model.Sourced) (places []string) {
	if root := cmp.Or(target.Root, f.DeclaredIn); root != "" {
		return []string{strings.TrimSuffix(b.relativePath(root, b.folder)+" for "+target.Variant, " for ")}
	}
	for _, set := range f.Finding.When.ValueSets {
		// What --set says may be secret, or new in each run, so only the files tell one command line from another.
		if set == model.FlagsSet {
			set = model.DefaultsSet
			for _, file := range target.ValuesFiles {
				set += " -f " + b.relativePath(file, b.folder)
			}
		}
		if !inherits(set, f.Finding.When.ValueSets) {
			places = append(places, set)
		}
	}
	if len(places) == 0 {
		return []string{b.nameFrom(target, b.folder)}
	}
	return places
}

func (b *Baseline) relativeIdentity(identity model.Identity, folder string) model.Identity {
	identity.Chart, identity.Path = b.relativePath(identity.Chart, folder), b.relativePath(identity.Path, folder)
	return identity
}

// relativePath writes a path of the report from another folder than the root.
func (b *Baseline) relativePath(path, folder string) string {
	if !isOnDisk(path) {
		return path
	}
	return b.files.RelativeTo(folder, path)
}

func isOnDisk(path string) bool {
	return path != "" && path != model.StdinName && !strings.HasPrefix(path, model.CachePrefix)
}

func objectName(f model.Finding) string {
	if f.Object.Kind == "" {
		return ""
	}
	return f.Object.Kind + "/" + f.Object.Name
}
