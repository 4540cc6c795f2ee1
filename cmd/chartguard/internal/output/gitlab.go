package output

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"github.com/chartguard/chartguard/lint"
)

// codeQualityIssue is an item of GitLab's Code Quality report.
type codeQualityIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

var codeQualitySeverity = map[lint.Severity]string{lint.Error: "critical", lint.Warning: "major", lint.Note: "info"}

func writeGitLab(w io.Writer, o Outcome) error {
	repo, fingerprints := findRepository(), uniqueNames{}
	var issues []codeQualityIssue
	for _, f := range o.mostSevereFirst() {
		at, remark := repo.locateWithLine(f)
		description := headline(f)
		for _, d := range briefDetails(f) {
			description += " | " + d.label + ": " + joined(" ", d.lines...)
		}
		issue := codeQualityIssue{
			Description: webSyntax.Replace(joined(" ", description, remark)),
			CheckName:   f.Rule,
			Fingerprint: fingerprints.name(f.Fingerprint),
			Severity:    codeQualitySeverity[o.level(f)],
		}
		issue.Location.Path, issue.Location.Lines.Begin = at.File, at.Line
		issues = append(issues, issue)
	}
	// The format has no place for what was not checked but an item of the mildest kind.
	for _, skipped := range o.Report.Skipped {
		digest := sha256.Sum256([]byte(skippedLine(skipped)))
		issue := codeQualityIssue{
			Description: webSyntax.Replace("Skipped " + skippedLine(skipped)), CheckName: "skipped/" + skipped.Code,
			Fingerprint: fingerprints.name(hex.EncodeToString(digest[:10])), Severity: codeQualitySeverity[lint.Note],
		}
		issue.Location.Path, issue.Location.Lines.Begin = OneLine(repo.locate(lint.Location{File: cmp.Or(skipped.Chart, ".")}).File), 1
		issues = append(issues, issue)
	}
	return writeJSON(w, list(issues))
}
