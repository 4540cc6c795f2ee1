package output

import (
	"fmt"
	"io"
	"slices"

	"github.com/chartguard/chartguard/lint"
)

// mendable says how many of the findings --fix would mend, or returns "".
func (o Outcome) mendable() string {
	var safe, all int
	for _, f := range o.Report.Findings {
		if f.Repair != nil {
			all++
		}
		if f.Repair != nil && f.Repair.Safe {
			safe++
		}
	}
	switch {
	case all == 0:
		return ""
	case safe == 0:
		return fmt.Sprintf("--fix=all would mend %s.", count(all, "finding"))
	case safe == all:
		return fmt.Sprintf("--fix would mend %s.", count(all, "finding"))
	}
	return fmt.Sprintf("--fix would mend %s, and --fix=all %d.", count(safe, "finding"), all)
}

func (p *page) fixed(files []lint.FixedFile) {
	if len(files) > 0 {
		p.heading("Mended:")
	}
	for _, file := range files {
		p.line("  " + OneLine(file.File) + ": " + count(file.Edits, "edit"))
	}
}

// Patch writes the diffs of some files: exactly, unless to a terminal.
func Patch(w io.Writer, files []lint.FixedFile) error {
	var patch []byte
	for _, file := range files {
		patch = append(patch, file.Diff...)
	}
	return Manifests(w, patch)
}

// newSARIFFixes returns a finding's repair, if it has one.
func newSARIFFixes(f lint.Finding, repo repository) []sarifFix {
	if f.Repair == nil {
		return nil
	}
	fix := sarifFix{Description: sarifMessage{Text: sarifText(OneLine(f.Fix))}}
	for _, edit := range f.Repair.Edits {
		at := newSARIFLocation(0, repo.locate(lint.Location{File: edit.File, Line: edit.Line, Column: edit.Column, EndLine: edit.EndLine, EndColumn: edit.EndColumn})).Physical
		change := slices.IndexFunc(fix.Changes, func(c sarifChange) bool { return c.Artifact == at.Artifact })
		if change < 0 {
			change, fix.Changes = len(fix.Changes), append(fix.Changes, sarifChange{Artifact: at.Artifact})
		}
		fix.Changes[change].Replacements = append(fix.Changes[change].Replacements, sarifReplacement{at.Region, sarifContent{edit.Text}})
	}
	return []sarifFix{fix}
}
