package output

import "github.com/chartguard/chartguard/lint"

// level is the severity that counts: a latent finding is a note unless it is new, or the run is strict.
func (o Outcome) level(f lint.Finding) lint.Severity {
	if f.Latent && !f.New && !o.FailCriteria.Strict {
		return lint.Note
	}
	return f.Severity
}
