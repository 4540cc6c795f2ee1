package explore

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Reduce searches for the fewest of a variant's assignments that still give a finding.
// It calls reproduces with ever fewer, so the last call that returns true has the answer.
func Reduce(variant Variant, r *evaluate.Result, f evaluate.Finding, reproduces func([]values.Assignment) bool) {
	assignments := variant.Assignments
	// Most often, those that the finding's own templates read are enough.
	if likely := evaluate.ReadBy(assignments, outputsBehind(r, f)); len(likely) > 0 && len(likely) < len(assignments) && reproduces(likely) {
		assignments = likely
	}
	shortest(assignments, reproduces)
}

// shortest drops the assignments without which reproduces still holds: runs of them first, and then single ones.
func shortest(assignments []values.Assignment, reproduces func([]values.Assignment) bool) []values.Assignment {
	for run := max(len(assignments)/2, 1); run > 0; run /= 2 {
		for i := 0; i < len(assignments); {
			if fewer := slices.Delete(slices.Clone(assignments), i, min(i+run, len(assignments))); len(fewer) > 0 && reproduces(fewer) {
				assignments = fewer
			} else {
				i += run
			}
		}
	}
	return assignments
}

// outputsBehind returns what the emulator recorded of the files that have a part in a finding.
func outputsBehind(r *evaluate.Result, f evaluate.Finding) []*emulator.Output {
	step := r.Steps[f.Step]
	var paths []string
	for _, fault := range step.Faults {
		paths = append(paths, fault.Template)
	}
	for _, related := range append(slices.Clone(f.Related), policy.Related{Object: f.Object}) {
		if item := r.Cluster.Item(related.Object.ID); item != nil {
			paths = append(paths, item.File.Path)
		}
	}
	return slices.DeleteFunc(slices.Clone(step.Rendered.Outputs), func(output *emulator.Output) bool { return !slices.Contains(paths, output.Path) })
}
