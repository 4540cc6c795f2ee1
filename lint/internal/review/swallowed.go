package review

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
)

// checkSwallowed finds a false that `default` or `coalesce` replaces with true, so that setting it has no effect.
func (r *reviewer) checkSwallowed() {
	for _, output := range r.rendered.Outputs {
		for _, hint := range output.Hints {
			if hint.Kind != emulator.Swallowed {
				continue
			}
			// A false among the defaults may well mean "as the other key says".
			if _, byUser := hint.Path.Lookup(r.prepared.Given); byUser || hint.Text == "" {
				place := facts.Place{File: hint.Site.Path, Line: hint.Site.Line}
				r.found = append(r.found, facts.ValueProblem{Problem: "swallowed", Key: hint.Key, Place: place, ByUser: byUser})
			}
		}
	}
}

// zeroFields are those in which 0 means something else than leaving the field out.
var zeroFields = []string{"replicas", "revisionHistoryLimit", "backoffLimit", "successfulJobsHistoryLimit", "failedJobsHistoryLimit", "ttlSecondsAfterFinished"}

// ZeroMatters reports whether a template drops a key's 0 on its way into a field where that has a meaning.
func ZeroMatters(key *outline.Key) bool {
	return key.Has(outline.DropsZero) && !strings.HasPrefix(key.Name, "min") && slices.ContainsFunc(key.Fields, func(field outline.Field) bool {
		return slices.Contains(zeroFields, field.Name) && slices.Contains([]string{"", "Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"}, field.Kind)
	})
}

// checkSwallowedZero finds a 0 that is set and that `if`, `with` or `default` takes for no value. Outside the fields
// of Kubernetes a 0 often means "off", so there it counts only for the user's own values.
func (r *reviewer) checkSwallowedZero(anyField bool) {
	model.Walk(r.prepared.Given, func(path model.Path, value any) {
		if value != 0.0 && value != int64(0) || !r.hasHint(path, emulator.Tested) {
			return
		}
		key := r.prepared.Chart.OutlineFor(path).Values.Find(path)
		fallback, _ := r.prepared.Default(path)
		if !ZeroMatters(key) && (!anyField || !key.Has(outline.DropsZero) || fallback != nil || len(key.Fields) > 0) || len(key.Reads) == 0 {
			return
		}
		problem := facts.ValueProblem{Problem: "swallowed-zero", Key: path.Key(), Place: placeOf(key.Reads[0].Site), ByUser: true}
		if ZeroMatters(key) {
			problem.Detail = key.Fields[0].Name
		}
		r.found = append(r.found, problem)
	})
}
