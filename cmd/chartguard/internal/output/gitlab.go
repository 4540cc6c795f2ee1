package output

import (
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
			Severity:    codeQualitySeverity[o.FailCriteria.level(f)],
		}
		issue.Location.Path, issue.Location.Lines.Begin = at.File, at.Line
		issues = append(issues, issue)
	}
	return writeJSON(w, list(issues))
}
