package target

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// ChangedFile is a file of a change, with what is known of it before any target is checked.
type ChangedFile struct {
	// Path is the one that the targets' Feeds have. The status holds unless one of those has it.
	Path string
	model.FileChange
}

// ledger holds what speaks against passing a changed file, or is worth saying of it.
type ledger map[string]*ledgerEntry

type ledgerEntry struct {
	// notCheckedReason says why the file was not checked. reasonUnlessChecked does so too, unless some target checks it.
	notCheckedReason, reasonUnlessChecked string
	// mention is a line for a file that no target checks.
	mention model.Skipped
	// isCarried is set if it lies in a chart that has no use for it.
	isCarried bool
}

func (l ledger) update(files []string, edit func(*ledgerEntry)) {
	for _, file := range files {
		l[file] = cmp.Or(l[file], &ledgerEntry{})
		edit(l[file])
	}
}

func (l ledger) markNotChecked(files []string, reason string) {
	l.update(files, func(e *ledgerEntry) { e.notCheckedReason = cmp.Or(e.notCheckedReason, reason) })
}

func (l ledger) markUnlessChecked(files []string, reason string) {
	l.update(files, func(e *ledgerEntry) { e.reasonUnlessChecked = cmp.Or(e.reasonUnlessChecked, reason) })
}

func (l ledger) isNotChecked(file string) bool {
	return l[file] != nil && l[file].notCheckedReason != ""
}

func (l ledger) mention(files []string, code model.SkipCode, reason string) {
	l.update(files, func(e *ledgerEntry) { e.mention = model.Skipped{Code: code, Reason: reason} })
}

func (l ledger) noteCarried(files []string) {
	l.update(files, func(e *ledgerEntry) { e.isCarried = true })
}

const unusedValuesReason = "no release and no value set uses it, so it was not checked; give it with -f, or list it under valueSets in the config"

// account gives each listed file the status that it has unless a target checks it, and adds the lines that go with those.
func (c *comparison) account(targets []Target) (files []ChangedFile) {
	s, isTaken := c.head, takenBy(targets)
	files = []ChangedFile{}
	for _, path := range slices.Sorted(maps.Keys(c.listed)) {
		e, name := cmp.Or(c.ledger[path], &ledgerEntry{}), s.files.Display(path)
		file := ChangedFile{path, model.FileChange{File: name, Status: model.Unaffected}}
		if e.isCarried && mayHoldValues(name) {
			e.mention = cmp.Or(e.mention, model.Skipped{Code: model.SkipUnusedValues, Reason: unusedValuesReason})
		}
		switch {
		case s.finder.excludes(name) && !isTaken[path]:
			file.Reason = "exclude in the config covers it"
		case e.notCheckedReason != "" || e.reasonUnlessChecked != "" && !isTaken[path]:
			file.Status, file.Reason = model.NotChecked, cmp.Or(e.notCheckedReason, e.reasonUnlessChecked)
			s.PassedOver = append(s.PassedOver, model.Skipped{Chart: name, Reason: file.Reason, Code: model.SkipChangedFile, Incomplete: true})
		case e.mention.Code != "" && !isTaken[path]:
			file.Reason, e.mention.Chart = e.mention.Reason, name
			s.PassedOver = append(s.PassedOver, e.mention)
		default:
			file.Reason = c.whyUnaffected(path, e)
		}
		files = append(files, file)
	}
	if c.base == nil && len(targets) > 0 && s.request.UpgradeFrom == "" {
		s.PassedOver = append(s.PassedOver, model.Skipped{Code: model.SkipUpgrade, Reason: "no upgrade was checked, since there is no git commit to compare with"})
	}
	return files
}

func (c *comparison) whyUnaffected(path string, e *ledgerEntry) string {
	isInside := func(place string) bool { return workspace.Contains(c.head.files.Real(place), path) }
	wasRead := c.head.found.Reads[path]&model.ReadContent != 0 || c.base != nil && c.base.found.Reads[path]&model.ReadContent != 0
	switch {
	case !c.differing[path]:
		return "it is as in " + c.revision.Name
	case !slices.ContainsFunc(c.head.places.accounted, isInside):
		return "it lies outside the paths that the run was given"
	case e.isCarried:
		return "no template of its chart reads it"
	case wasRead:
		return "no release comes out otherwise"
	}
	return "no chart and no release reads it"
}

// takenBy returns the files that some targets check, or would if their charts were at hand.
func takenBy(targets []Target) map[string]bool {
	isTaken := map[string]bool{}
	for _, t := range targets {
		files := t.Feeds
		for _, release := range t.Releases {
			if !release.IsLeftAlone {
				files = slices.Concat(files, release.Feeds)
			}
		}
		for _, file := range files {
			isTaken[file] = true
		}
	}
	return isTaken
}

// mayHoldValues reports whether a file that Helm has no use for may be meant for -f. Hidden files and unit tests are not.
func mayHoldValues(name string) bool {
	base := path.Base(name)
	return slices.Contains([]string{".yaml", ".yml"}, path.Ext(base)) && !strings.HasPrefix(base, ".") && !strings.Contains(base, "_test.")
}

// listUnusedValues adds a line for each path of the request that is a values file in a chart, and that no target uses.
func (s *Selector) listUnusedValues(targets []Target) {
	for _, name := range s.request.Paths {
		file := s.files.Real(name)
		if !mayHoldValues(name) || s.given[name] != nil || s.files.IsFolder(name) || !isInChart(s.files, filepath.Dir(name)) {
			continue
		}
		isUsed := slices.ContainsFunc(targets, func(t Target) bool {
			reads := model.Reads{}
			if isChart(t) && workspace.Contains(s.files.Real(t.Job.Name), file) {
				reads, _, _ = s.readsOfChart(chartUse{t.Job.Name, len(t.Job.ValueSets) == 0})
			}
			return reads[file]&model.ReadContent != 0 || slices.ContainsFunc(valuesFilesOf(t.Job), func(used model.File) bool { return s.files.Real(used.Path) == file })
		})
		if !isUsed {
			s.PassedOver = append(s.PassedOver, model.Skipped{Chart: s.files.Display(name), Code: model.SkipUnusedValues, Reason: unusedValuesReason})
		}
	}
}

func valuesFilesOf(job model.Job) (files []model.File) {
	for _, set := range job.ValueSets {
		files = append(files, set.Values.Files...)
	}
	for _, release := range job.Releases {
		files = append(files, release.Values.Files...)
	}
	return files
}
