package output

import "github.com/chartguard/chartguard/lint"

// Threshold is the least severity that fails a run.
type Threshold string

// The thresholds.
const (
	OnError   Threshold = "error"
	OnWarning Threshold = "warning"
	Never     Threshold = "never"
)

// FailCriteria decide which findings fail a run.
type FailCriteria struct {
	FailOn Threshold
	// Strict counts latent findings too.
	Strict bool
}

// Fails reports whether a finding fails the run.
func (c FailCriteria) Fails(f lint.Finding) bool {
	return c.FailOn != Never && c.level(f).Rank() >= lint.Severity(c.FailOn).Rank()
}

// level is the severity that counts: a latent finding is a note unless the run is strict.
func (c FailCriteria) level(f lint.Finding) lint.Severity {
	if f.Latent && !c.Strict {
		return lint.Note
	}
	return f.Severity
}
