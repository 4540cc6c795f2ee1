package config

import (
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Off is the level of a rule that is not evaluated.
const Off model.Severity = "off"

// Level sets the severity of a rule's findings, or turns the rule Off.
type Level struct {
	// Rule is an ID or a pattern, as [MatchesRule] reads it.
	Rule     string
	Severity model.Severity
	Line     int
}

// Ignore hides the findings of a rule. An empty Chart, Kind, Name or Key matches all.
type Ignore struct {
	// Rule is an ID or a pattern, as [MatchesRule] reads it.
	Rule string
	// Chart and Name are patterns of path.Match.
	Chart      string
	Kind, Name string
	// Key is a pattern for a key of the values, or for one above it.
	Key    string
	Reason string
	Line   int
}

// CheckRules returns an error for the first rule or pattern in the config that matches none of ids.
func (c *Config) CheckRules(ids []string) error {
	named := slices.Clone(c.Levels)
	for _, ignore := range c.Ignores {
		named = append(named, Level{Rule: ignore.Rule, Line: ignore.Line})
	}
	for _, use := range named {
		if !MatchesSomeRule(use.Rule, ids) {
			return c.Blame(use.Line, &UnknownError{What: "rule", Name: use.Rule, Valid: ids})
		}
	}
	return nil
}

// MatchesRule tells whether a rule's ID matches a pattern of path.Match, such as values/*. A lone * matches all.
func MatchesRule(pattern, id string) bool {
	matched, _ := path.Match(pattern, id)
	return matched || pattern == id || pattern == "*"
}

// MatchesSomeRule tells whether one of ids matches a pattern.
func MatchesSomeRule(pattern string, ids []string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return MatchesRule(pattern, id) })
}

// LevelOf returns the level that the config gives a rule, or "". The rule's own entry wins, and then the longest pattern.
func (c *Config) LevelOf(id string) model.Severity {
	var best Level
	for _, level := range c.Levels {
		if level.Rule == id {
			return level.Severity
		}
		if MatchesRule(level.Rule, id) && len(level.Rule) >= len(best.Rule) {
			best = level
		}
	}
	return best.Severity
}

// MatchesKey tells whether a key of the values, or one above it, matches a pattern such as image.*.
// Both are written as --set takes them.
func MatchesKey(pattern, key string) bool {
	wanted, names := model.ParseKey(pattern), model.ParseKey(key)
	return key != "" && len(wanted) <= len(names) && slices.EqualFunc(wanted, names[:len(wanted)], func(pattern, name string) bool {
		// A slash is common in a key, and means nothing there.
		matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
		return matched || pattern == name
	})
}
