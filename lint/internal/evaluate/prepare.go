package evaluate

import (
	"reflect"
	"slices"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/reuse"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// prepare returns a release's chart with its values, and with those that it reuses from a step of r.
func (e *Evaluator) prepare(r *rendering, release *Release) *render.Prepared {
	for _, last := range slices.Backward(r.Steps) {
		if !release.reusesValues() || last.Release.Is(&release.Release) && last.Release.Change == model.Removed {
			break
		}
		if last.Release.Is(&release.Release) && last.Rendered != nil && len(last.Faults) == 0 {
			return release.Loaded.PrepareAfter(last.Rendered.Prepared, release.Reuse, release.Overrides.With(release.Assignments...), r.helm)
		}
	}
	return e.recent.prepare(release, r.helm)
}

func (r *Release) reusesValues() bool {
	return r.Reuse == model.ReusesAll || r.Reuse == model.ReusesGiven
}

// recentValues keeps the latest coalesced values. A finding is tried under many Helm versions, which differ far more
// often in how they render than in how they coalesce.
type recentValues struct {
	mutex sync.Mutex
	kept  []preparedValues
}

type preparedValues struct {
	*render.Prepared
	overrides   *values.Overrides
	assignments []values.Assignment
}

const maxRecentValues = 24

// prepare returns a release's chart with its values. The caller may replace the result's fields.
func (r *recentValues) prepare(release *Release, helm helmver.Version) *render.Prepared {
	r.mutex.Lock()
	kept := r.kept
	r.mutex.Unlock()
	at := slices.IndexFunc(kept, func(known preparedValues) bool {
		return known.Chart == release.Loaded.Chart && known.overrides == release.Overrides && len(known.Unchecked) == 0 &&
			helm.Agrees(known.Helm, known.Noted) && reflect.DeepEqual(known.assignments, release.Assignments)
	})
	if at >= 0 && !reuse.IsOff() {
		same := *kept[at].Prepared
		same.Helm = helm
		return &same
	}
	prepared := release.Loaded.Prepare(release.Overrides.With(release.Assignments...), helm)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.kept = append([]preparedValues{{prepared, release.Overrides, slices.Clone(release.Assignments)}}, r.kept[:min(len(r.kept), maxRecentValues-1)]...)
	return new(*prepared)
}
