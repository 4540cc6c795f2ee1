package triage

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// UnusedIgnore describes the one rule that is about a run's own ignores, and not about a chart.
var UnusedIgnore = model.Rule{
	ID:    "ignore/unused",
	Title: "An ignore hides nothing",
	Description: "An ignore in the config or in a comment matched no finding, names an unknown rule or gives no reason. " +
		"Left in place, a stale ignore would hide the fault if it came back. " +
		"It is reported only by a run that could have used it.",
	Severity: model.Note,
	Fix:      "Remove the ignore, or correct it.",
	Example:  "# chartguard:ignore rollout/host-port",
	Cure:     "# chartguard:ignore rollout/host-port a spare node is kept",
}

// Coverage says which ignores a run could have used.
type Coverage struct {
	// Whole is set if the run completed all that the config describes, as it describes it.
	Whole bool
	// Charts are those for which that holds.
	Charts []string
}

func (c Coverage) includes(file string) bool {
	return c.Whole || slices.ContainsFunc(c.Charts, func(chart string) bool { return workspace.Matches(chart, file) })
}

// UnusedIgnores reports the ignores of the config that hid nothing. Call it after all calls of Apply.
func (f *Filter) UnusedIgnores(coverage Coverage) []model.Finding {
	var findings []model.Finding
	for i, ignore := range f.config.Ignores {
		isOneChart := ignore.Chart != "" && !strings.ContainsAny(ignore.Chart, "*?[")
		couldMatch := coverage.Whole || isOneChart && coverage.includes(ignore.Chart)
		if f.usedIgnores[i] || !couldMatch || f.config.LevelOf(ignore.Rule) == config.Off {
			continue
		}
		at := model.Location{File: f.config.Path, Line: ignore.Line}
		message := fmt.Sprintf("this ignore of %s matches no finding", ignore.Rule)
		findings = f.report(findings, f.config.Path, at, message, ignore.Chart, ignore.Kind, ignore.Name+ignore.Key)
	}
	return findings
}

// UnusedComments reports the ignore comments of one job that are faulty or hid nothing.
// Call it after all calls of Apply.
func (f *Filter) UnusedComments(job string, comments []model.Directive, rules []string, coverage Coverage) []model.Finding {
	var findings []model.Finding
	occurrences := map[string]int{}
	for _, comment := range comments {
		var message string
		switch file := comment.Location.File; {
		case f.usedComments[comment.Location] || subchartArchive().MatchString(file):
			continue
		case comment.Rule == "":
			message = "this ignore comment names no rule, so it hides nothing"
		case !config.MatchesSomeRule(comment.Rule, rules):
			message = "this ignore comment has an " + (&config.UnknownError{What: "rule", Name: comment.Rule, Valid: rules}).Error()
		case comment.Reason == "":
			message = fmt.Sprintf("this ignore of %s gives no reason, so it hides nothing", comment.Rule)
		case coverage.includes(file) && f.config.LevelOf(comment.Rule) != config.Off:
			message = fmt.Sprintf("this ignore of %s matches no finding", comment.Rule)
		default:
			continue
		}
		same := comment.Location.File + message
		occurrences[same]++
		findings = f.report(findings, job, comment.Location, message, fmt.Sprint(occurrences[same]))
	}
	return findings
}

func (f *Filter) report(findings []model.Finding, chart string, at model.Location, message string, identity ...string) []model.Finding {
	sum := sha256.Sum256([]byte(strings.Join(append(identity, UnusedIgnore.ID, at.File, message), "\x00")))
	finding := model.Finding{
		Rule: UnusedIgnore.ID, Severity: UnusedIgnore.Severity, Message: message, Fix: UnusedIgnore.Fix,
		Chart: chart, Location: at, Fingerprint: hex.EncodeToString(sum[:16]),
	}
	for _, kept := range f.Apply(model.Result{Findings: []model.Sourced{{Finding: finding}}}) {
		findings = append(findings, kept.Finding)
	}
	return findings
}
