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

// Gate decides which findings fail a run.
type Gate struct {
	FailOn Threshold
	// Strict counts latent findings too.
	Strict bool
}

// Fails reports whether a finding fails the run.
func (g Gate) Fails(f lint.Finding) bool {
	return g.FailOn != Never && g.level(f).Rank() >= lint.Severity(g.FailOn).Rank()
}

// level is the severity that counts: a latent finding is a note unless the run is strict.
func (g Gate) level(f lint.Finding) lint.Severity {
	if f.Latent && !g.Strict {
		return lint.Note
	}
	return f.Severity
}
