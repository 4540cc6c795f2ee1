package lsp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/chartguard/chartguard/lint"
)

// item is a diagnostic with its quick fixes.
type item struct {
	diagnostic
	fixes []fix
}

// fix is a quick fix, with the text of each file that it was made for.
type fix struct {
	codeAction
	texts map[string]string
}

// view is the files as one check has seen them.
type view struct {
	root      string
	documents map[string]document
	lines     map[string][]string
}

// itemsOf returns the items of a report by their files. What kept the check from its end is said in the edited file.
func (v view) itemsOf(report *lint.Report, failure error, edited string) map[string][]item {
	found := map[string][]item{}
	if failure != nil {
		found[edited] = []item{{diagnostic: diagnostic{Severity: severityWarning, Source: "chartguard", Message: failure.Error()}}}
	}
	for _, finding := range cmp.Or(report, &lint.Report{}).Findings {
		places := []lint.Location{finding.Location}
		if value := finding.Value.Location; value.Line > 0 && (value.File != finding.Location.File || value.Line != finding.Location.Line) {
			places = append(places, value)
		}
		for _, at := range places {
			if path := v.pathOf(at.File); v.linesOf(path)[0] != "" || len(v.linesOf(path)) > 1 || path == edited {
				found[path] = append(found[path], item{v.diagnosticOf(finding, at, places), v.fixesOf(finding, at)})
			}
		}
	}
	return found
}

func (v view) diagnosticOf(finding lint.Finding, at lint.Location, places []lint.Location) diagnostic {
	d := diagnostic{Range: v.spanOf(at), Severity: severityInformation, Code: finding.Rule, Source: "chartguard", Message: finding.Message}
	if graded, isGrave := map[lint.Severity]int{lint.Error: severityError, lint.Warning: severityWarning}[finding.Severity]; isGrave && !finding.Latent {
		d.Severity = graded
	}
	if settings := slices.Concat(finding.When.Set, finding.When.SetJSON); len(settings) > 0 {
		d.Message = fmt.Sprintf("with %s: %s", strings.Join(settings, ", "), d.Message)
	}
	if finding.Fix != "" {
		d.Message += "\n" + finding.Fix
	}
	relate := func(other lint.Location, note string) {
		if other != at && other.Line > 0 {
			d.Related = append(d.Related, relatedInformation{location{v.uriOf(v.pathOf(other.File)), v.spanOf(other)}, note})
		}
	}
	relate(places[0], "the finding is here")
	relate(finding.Value.Location, "sets "+finding.Value.Key)
	for _, related := range finding.Related {
		relate(related.Location, strings.TrimSpace(fmt.Sprint(related.Object.Kind, " ", related.Object.Name, " ", related.Note)))
	}
	return d
}

// fixesOf returns a finding's repair, if it has one, and the comment that ignores it at one of its places.
func (v view) fixesOf(finding lint.Finding, at lint.Location) (fixes []fix) {
	if finding.Repair != nil {
		fixes = append(fixes, v.fixOf(finding.Fix, finding.Repair.Edits...))
		fixes[0].IsPreferred = true
	}
	lines := v.linesOf(v.pathOf(at.File))
	if at.Line == 0 || at.Line > len(lines) || filepath.Ext(at.File) == ".json" {
		return fixes
	}
	line := lines[at.Line-1]
	comment := "# chartguard:ignore " + finding.Rule + " this is on purpose"
	if isTemplate(v.pathOf(at.File)) {
		comment = "{{- /* " + comment[2:] + " */}}"
	}
	lineEnd := "\n"
	if strings.HasSuffix(line, "\r") {
		lineEnd = "\r\n"
	}
	indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
	return append(fixes, v.fixOf("Ignore "+finding.Rule+" here", lint.Edit{File: at.File, Line: at.Line, Column: 1, EndLine: at.Line, EndColumn: 1, Text: indent + comment + lineEnd}))
}

func (v view) fixOf(title string, edits ...lint.Edit) fix {
	f := fix{codeAction{Title: title, Kind: "quickfix", Edit: workspaceEdit{map[string][]textEdit{}}}, map[string]string{}}
	for _, edit := range edits {
		path := v.pathOf(edit.File)
		edited := span{v.positionOf(path, edit.Line, edit.Column), v.positionOf(path, edit.EndLine, edit.EndColumn)}
		f.Edit.Changes[v.uriOf(path)], f.texts[path] = append(f.Edit.Changes[v.uriOf(path)], textEdit{edited, edit.Text}), textOf(v.documents, path)
	}
	return f
}

func (v view) pathOf(file string) string {
	if filepath.IsAbs(file) {
		return realPath(file)
	}
	return realPath(filepath.Join(v.root, file))
}

// uriOf spells a file as the editor does, if that has it open.
func (v view) uriOf(path string) string { return cmp.Or(v.documents[path].uri, uriOf(path)) }

func (v view) linesOf(path string) []string {
	if v.lines[path] == nil {
		v.lines[path] = strings.Split(textOf(v.documents, path), "\n")
	}
	return v.lines[path]
}

// spanOf returns the range of a place. One without columns is its whole line, and one without a line the file's first.
func (v view) spanOf(at lint.Location) span {
	const pastAnyLine = 1 << 30
	path, line := v.pathOf(at.File), max(at.Line, 1)
	if at.Column == 0 {
		return span{v.positionOf(path, line, 1), v.positionOf(path, line, pastAnyLine)}
	}
	return span{v.positionOf(path, line, at.Column), v.positionOf(path, at.EndLine, at.EndColumn)}
}

// positionOf converts a line and a column, which count characters from 1. The protocol counts UTF-16's units from 0.
func (v view) positionOf(path string, line, column int) position {
	lines := v.linesOf(path)
	if line < 1 || line > len(lines) {
		return position{Line: max(line-1, 0)}
	}
	characters := []rune(strings.TrimSuffix(lines[line-1], "\r"))
	return position{line - 1, len(utf16.Encode(characters[:min(max(column-1, 0), len(characters))]))}
}
