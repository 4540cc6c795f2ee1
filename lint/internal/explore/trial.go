package explore

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// trial tries variants under one Helm version. After an error, which it keeps, every variant seems to be sound.
type trial struct {
	*Explorer
	helm helmver.Version
	err  error
}

func (t *trial) render(c *evaluate.Case) *evaluate.Step {
	step, err := t.evaluator.FirstStep(c, t.helm)
	if t.err = cmp.Or(t.err, err); t.err != nil {
		return t.base.Steps[0]
	}
	return step
}

func (t *trial) evaluate(c *evaluate.Case) *evaluate.Result {
	result, err := t.evaluator.Evaluate(c, t.helm)
	if t.err = cmp.Or(t.err, err); t.err != nil {
		return t.base
	}
	return result
}

// Outcome is what became of a variant.
type Outcome struct {
	// Variant is what is left of it without the settings that do not render, and Result is nil if nothing is.
	Variant Variant
	Result  *evaluate.Result
	// Broken holds the fewest settings for each fault that the chart does not stop for on purpose.
	Broken []Broken

	// refused holds the sets of assignments that do not render.
	refused [][]values.Assignment
	outputs []*emulator.Output
}

// Broken is a variant that does not render, with the result of the file that fails.
type Broken struct {
	Variant Variant
	Result  *evaluate.Result
}

// maxRounds bounds the times that a variant is mended and rendered again.
const maxRounds = 16

// Try evaluates a variant. One setting that does not render hides what all others do, so it is taken out, and the
// rest is tried again. Try is safe for concurrent use.
func (e *Explorer) Try(v Variant, helm helmver.Version) (Outcome, error) {
	t, outcome := &trial{Explorer: e, helm: helm}, Outcome{}
	supplied := map[string]bool{}
	for range maxRounds {
		c := e.caseOf(v)
		step := t.render(c)
		if outcome.outputs = append(outcome.outputs, step.Rendered.Outputs...); len(step.Faults) == 0 {
			outcome.Variant, outcome.Result = v, t.evaluate(c)
			break
		}
		before := len(v.settings)
		if more := v.withRequired(step); len(more.settings) > before && !supplied[more.settings[before].Path.Key()] {
			v, supplied[more.settings[before].Path.Key()] = more, true
			continue
		}
		all := v
		var dropped []values.Assignment
		for _, fault := range step.Faults {
			// One setting often breaks many files. If this one has a fault of its own, the next round shows that.
			if len(evaluate.ReadBy(dropped, outputsOf(step, fault.Template))) > 0 {
				continue
			}
			culprits := t.culpritsOf(all, step, fault)
			if len(culprits.settings) == 0 {
				v.apis = nil
			} else {
				outcome.refused = append(outcome.refused, culprits.assignments())
				last := culprits.settings[len(culprits.settings)-1]
				v, dropped = v.without(last.Path), append(dropped, last.Assignment)
			}
			if !fault.Kind.Deliberate() && len(culprits.settings) <= maxReproducer {
				outcome.Broken = append(outcome.Broken, Broken{culprits, t.evaluate(e.caseWithin(culprits, step, fault.Template))})
			}
		}
		if len(v.settings) == 0 || len(v.settings) == before && len(v.apis) == len(all.apis) {
			break
		}
	}
	return outcome, t.err
}

// withRequired adds the placeholders for which a step has stopped.
func (v Variant) withRequired(step *evaluate.Step) Variant {
	v.settings = slices.Clip(v.settings)
	more, _ := evaluate.WithPlaceholders(v.assignments(), step)
	for _, placeholder := range more[len(v.settings):] {
		v.settings = append(v.settings, setting{Assignment: placeholder, reasons: lastReads(step.Rendered.Failed, v)})
	}
	return v
}

// culpritsOf returns the settings behind a fault. For one on purpose it is content with a few.
func (t *trial) culpritsOf(v Variant, step *evaluate.Step, fault render.Fault) Variant {
	if fault.Kind == model.FaultSchema {
		if named := v.keep(func(_ int, s setting) bool { return overlaps(s.Path, fault.Value) }); len(named.settings) > 0 {
			return named
		}
	}
	fails := func(fewer Variant) bool {
		return slices.ContainsFunc(t.render(t.caseWithin(fewer, step, fault.Template)).Faults, func(other render.Fault) bool {
			return other.Kind == fault.Kind && other.Template == fault.Template && slices.Equal(other.Value, fault.Value) &&
				other.Location == fault.Location
		})
	}
	outputs := outputsOf(step, fault.Template)
	keys := lastReads(outputs, v)
	if fault.Kind == model.FaultYAML {
		keys = t.keysAround(step, fault)
	} else if fault.Kind == model.FaultSchema && len(fault.Value) > 1 {
		keys = []model.Path{fault.Value[:len(fault.Value)-1]}
	}
	if v = narrow(v, keys, outputs, fails); fault.Kind.Deliberate() && len(v.settings) <= 2 {
		return v
	}
	culprits, _ := shortest(v, fails)
	return culprits
}

// outputsOf returns what the emulator recorded of some files, whether they failed or not.
func outputsOf(step *evaluate.Step, paths ...string) []*emulator.Output {
	return slices.DeleteFunc(slices.Concat(step.Rendered.Failed, step.Rendered.Outputs), func(output *emulator.Output) bool {
		return !slices.Contains(paths, output.Path)
	})
}

// lastReads returns the keys of a variant that some failed files read last.
func lastReads(outputs []*emulator.Output, v Variant) []model.Path {
	const few = 3
	var keys []model.Path
	for _, output := range outputs[:min(len(outputs), 1)] {
		output.Reads(func(read emulator.Read) {
			if slices.ContainsFunc(v.settings, func(s setting) bool { return slices.Equal(s.Path, read.Path) }) {
				keys = append(keys, read.Path)
			}
		})
	}
	return keys[max(len(keys)-few, 0):]
}

// keysAround returns the keys behind the lines at which YAML gives up, which may be a little after the faulty one.
func (t *trial) keysAround(step *evaluate.Step, fault render.Fault) (keys []model.Path) {
	for i, file := range step.Files {
		for _, document := range file.Documents {
			for line := document.FaultLine - 1; file.Path == fault.Template && document.FaultLine > 0 && line <= document.FaultLine+1; line++ {
				_, origin := t.evaluator.Locator.Line(step.Rendered, &step.Files[i], document.Offset+line)
				keys = slices.Concat(keys, origin.Values, origin.Guards)
			}
		}
	}
	return keys
}
