package model

import (
	"fmt"
	"slices"
)

// Skipped is something that was not checked.
type Skipped struct {
	Chart  string   `json:"chart"`
	Reason string   `json:"reason"`
	Code   SkipCode `json:"code"`
	// Incomplete is set if it keeps the run from passing.
	Incomplete bool `json:"-"`
}

// SkipCode says, for programs, what kind of thing was not checked.
type SkipCode string

// The codes. docs/cli.md says what each means.
const (
	SkipMissingDependency SkipCode = "missing-dependency"
	SkipStaleDependency   SkipCode = "stale-dependency"
	SkipMissingChart      SkipCode = "missing-chart"
	SkipFetchFailed       SkipCode = "fetch-failed"
	SkipNotRendered       SkipCode = "not-rendered"
	SkipUnknownValues     SkipCode = "unknown-values"
	SkipDroppedFindings   SkipCode = "dropped-findings"
	SkipUpgrade           SkipCode = "upgrade"
	SkipLimit             SkipCode = "limit"
	SkipNothingToCheck    SkipCode = "nothing-to-check"
	SkipNotModelled       SkipCode = "not-modelled"
	SkipNotDeployed       SkipCode = "not-deployed"
	SkipUnusedValues      SkipCode = "unused-values"
	SkipChangedFile       SkipCode = "changed-file"
	SkipSettingsChanged   SkipCode = "settings-changed"
	SkipStandIn           SkipCode = "stand-in"
	SkipNotReached        SkipCode = "not-reached"
)

// Skip lists something that was not checked, once.
func (r *Result) Skip(code SkipCode, chart, format string, args ...any) {
	r.AddSkipped(Skipped{Chart: chart, Reason: fmt.Sprintf(format, args...), Code: code})
}

// LeaveIncomplete is Skip for what keeps the run from passing. The reason should end with the cure.
func (r *Result) LeaveIncomplete(code SkipCode, chart, format string, args ...any) {
	r.AddSkipped(Skipped{Chart: chart, Reason: fmt.Sprintf(format, args...), Code: code, Incomplete: true})
}

// AddSkipped adds a line, unless the result has it.
func (r *Result) AddSkipped(skipped Skipped) {
	if !slices.Contains(r.Skipped, skipped) {
		r.Skipped = append(r.Skipped, skipped)
	}
}
