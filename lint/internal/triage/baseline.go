package triage

import (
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

// Hide removes the known findings, and adds their fingerprints to hidden. A finding
// that has become graver, or declared where it was latent, is not known.
func (b *Baseline) Hide(findings []model.Sourced, hidden map[string]bool) []model.Sourced {
	current, old := indexOf(b.file.Findings), indexOf(b.file.FromVersion1)
	return slices.DeleteFunc(findings, func(f model.Sourced) bool {
		isKnown := b.covers(current, f, b.folder) || slices.ContainsFunc(b.oldFolders, func(folder string) bool { return b.covers(old, f, folder) })
		if isKnown {
			hidden[f.Finding.Fingerprint] = true
		}
		return isKnown
	})
}

// entryIndex holds entries by their fingerprint.
type entryIndex map[string][]baselineEntry

func indexOf(entries []baselineEntry) entryIndex {
	index := entryIndex{}
	for _, entry := range entries {
		index[entry.Fingerprint] = append(index[entry.Fingerprint], entry)
	}
	return index
}

// covers reports whether an entry, with paths from folder, hides a finding. A fingerprint has the object's name only
// while its template writes several of the kind, and the release's only while a stack has several of the chart.
// Those others may have come or gone since, so the finding is looked for in each form.
func (b *Baseline) covers(index entryIndex, f model.Sourced, folder string) bool {
	if len(index) == 0 {
		return false
	}
	identity := b.relativeIdentity(f.Identity, folder)
	for _, name := range []string{"", f.FullIdentity.Name} {
		for _, release := range []string{"", f.FullIdentity.Release} {
			identity.Name, identity.Release = name, release
			// An entry that does not tell the others apart must not hide them all.
			isVaguer := name == "" && f.Identity.Name != "" || release == "" && f.Identity.Release != ""
			if slices.ContainsFunc(index[identity.Fingerprint()], func(entry baselineEntry) bool {
				return (f.Finding.Latent || !entry.Latent) && f.Finding.Severity.Rank() <= entry.Severity.Rank() &&
					(!isVaguer || entry.Object == objectName(f.Finding))
			}) {
				return true
			}
		}
	}
	return false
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
