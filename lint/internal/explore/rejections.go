package explore

import (
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Rejection is a finding of some tried values that [Explorer.Judge] has not held against the chart.
type Rejection struct {
	// Latent has no result and no item unless the explorer keeps rejections.
	Latent
	// Excuse is [model.TriedValues] or [model.NotJudged], and Detail says in a few words why.
	Excuse model.Excuse
	Detail string
}

type rejectionKey struct {
	identity model.Identity
	excuse   model.Excuse
}

// Rejections returns the findings that were not judged and, if the explorer keeps rejections, those that were excused.
// Each is there once for each excuse, although other values may since have shown it to be the chart's fault.
func (e *Explorer) Rejections() []Rejection { return e.rejections }

// reject notes why the finding does not count. It returns the error of the renders so far.
func (s *suspect) reject(excuse model.Excuse, detail string) error {
	key := rejectionKey{s.Finding.Identity, excuse}
	if s.isRejected[key] || !s.KeepsRejections && excuse != model.NotJudged {
		return s.err
	}
	kept := Latent{Finding: evaluate.Finding{Finding: s.Finding.Finding, Identity: s.Finding.Identity}}
	if s.KeepsRejections {
		kept = Latent{Result: s.Result, Finding: s.Finding}
	}
	s.isRejected[key], s.rejections = true, append(s.rejections, Rejection{kept, excuse, detail})
	return s.err
}
