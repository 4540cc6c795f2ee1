package check

import (
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// isStored reports whether the job has been given the renders of a release that only runs beside its change.
func (l *loader) isStored(release model.Release) bool {
	_, isGiven := l.job.Renders[release.Digest]
	return isGiven && release.Change == model.Running
}

// stored returns what takes the place of such a release's chart.
func (l *loader) stored(release model.Release) (*evaluate.Stored, error) {
	renders, err := evaluate.DecodeRenders(l.job.Renders[release.Digest].Data)
	return &evaluate.Stored{Renders: renders, Load: func() (evaluate.Chart, error) {
		l.loadingLate.Lock()
		defer l.loadingLate.Unlock()
		return l.quiet().load(release)
	}}, err
}

// rendersToKeep returns those that the job has made of its releases. It leaves some digests to a later job.
func (l *loader) rendersToKeep(later map[string]bool) map[string]model.Renders {
	encoded, kept := l.evaluator.EncodeRenders(later), map[string]model.Renders{}
	for _, release := range l.job.Releases {
		if data := encoded[release.Digest]; data != nil && (release.Change == "" || release.Change == model.Running) {
			kept[release.Digest] = model.Renders{Data: data, Reads: l.charts[l.keyOf(release)].notes.Reads}
		}
	}
	return kept
}
