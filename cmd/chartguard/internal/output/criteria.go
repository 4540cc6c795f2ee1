package output

import "github.com/chartguard/chartguard/lint"

// level is the severity that counts: a latent finding is a note unless the run is strict.
func (o Outcome) level(f lint.Finding) lint.Severity {
	if f.Latent && !o.FailCriteria.Strict {
		return lint.Note
	}
	return f.Severity
}
