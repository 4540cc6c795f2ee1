package triage

import (
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// Filter is the one step that drops or lowers findings: by their excuses, by rule levels and by ignores.
// It remembers what it has dropped, and which ignores it has used.
type Filter struct {
	config      *config.Config
	usedIgnores map[int]bool
	// usedComments is keyed on the place of the comment, which several jobs may share.
	usedComments map[model.Location]bool
	Dropped      []model.Dropped
}

// NewFilter returns a filter for one run.
func NewFilter(c *config.Config) *Filter {
	return &Filter{config: c, usedIgnores: map[int]bool{}, usedComments: map[model.Location]bool{}}
}

// Apply returns the findings of one job that remain, at their configured levels.
func (f *Filter) Apply(result model.Result) []model.Sourced {
	var kept []model.Sourced
	for _, sourced := range result.Findings {
		switch {
		case !f.grade(&sourced):
		case f.hides(sourced, result.Directives):
			f.Drop(model.Ignored, sourced)
		default:
			kept = append(kept, sourced)
		}
	}
	return kept
}

// hides marks every ignore that matches, so that one of two overlapping ones is not called unused.
func (f *Filter) hides(sourced model.Sourced, comments []model.Directive) (hidden bool) {
	for i, ignore := range f.config.Ignores {
		if ignoreMatches(ignore, sourced) {
			f.usedIgnores[i], hidden = true, true
		}
	}
	for _, comment := range comments {
		if commentMatches(comment, sourced) {
			f.usedComments[comment.Location], hidden = true, true
		}
	}
	return hidden
}

func ignoreMatches(ignore config.Ignore, sourced model.Sourced) bool {
	finding := sourced.Finding
	if !config.MatchesRule(ignore.Rule, finding.Rule) || ignore.Key != "" && !config.MatchesKey(ignore.Key, finding.Value.Key) {
		return false
	}
	if ignore.Kind != "" {
		named, _ := path.Match(ignore.Name, finding.Object.Name)
		if !named || !strings.EqualFold(ignore.Kind, finding.Object.Kind) {
			return false
		}
	}
	inChart := func(file string) bool {
		return file != "" && (workspace.Matches(ignore.Chart, file) || workspace.Matches(ignore.Chart, withoutArchives(file)))
	}
	return ignore.Chart == "" || inChart(finding.Chart) || inChart(sourced.Template) || inChart(finding.Location.File) || inChart(sourced.Editable.File)
}

var subchartArchive = lazy.Regexp(`\bcharts/[^/]+\.tgz/`)

// withoutArchives turns charts/db-1.2.0.tgz/db into charts/db, which outlasts a version bump.
func withoutArchives(file string) string { return subchartArchive().ReplaceAllString(file, "charts/") }

func commentMatches(comment model.Directive, sourced model.Sourced) bool {
	if !config.MatchesRule(comment.Rule, sourced.Finding.Rule) || comment.Reason == "" {
		return false
	}
	if comment.WholeFile && sourced.Template == comment.Location.File {
		return true
	}
	return covers(comment, sourced.Finding.Location) || covers(comment, sourced.Finding.Value.Location) || covers(comment, sourced.Editable) || covers(comment, sourced.Blamed)
}

func covers(comment model.Directive, at model.Location) bool {
	onLine := at.Line > 0 && at.Line >= comment.Location.Line && at.Line <= comment.Covers
	return at.File == comment.Location.File && (comment.WholeFile || onLine)
}

// SinglesOut tells whether an ignore is aimed at one key of the values: by a pattern, or by a comment at its line.
func SinglesOut(key model.ValueSource, patterns []string, comments []model.Directive) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return config.MatchesKey(pattern, key.Key) }) ||
		slices.ContainsFunc(comments, func(comment model.Directive) bool { return !comment.WholeFile && covers(comment, key.Location) })
}
