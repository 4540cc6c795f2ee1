package evaluate

import (
	"math"
	"reflect"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Values that were not seen, such as those of a Secret, hide a finding only if they could cure it. That a template
// reads an unset key does not show that: nearly every line of a chart from `helm create` reads nameOverride. So this
// file gives each such key some values, and sees whether the fault stays as it is.

// maxSuspects bounds the keys that are tried for one fault. With more, the fault stays hidden.
const maxSuspects = 40

const probeText = "probe"

// probeOutcome is what giving a key some value does to a fault.
type probeOutcome int

const (
	// misfit is a value of a type that the chart does not take, which shows nothing.
	misfit probeOutcome = iota
	faultStays
	faultChanges
)

// mayCure reports whether some values of some keys could do away with a fault. more are texts that are worth a try.
func (s *Step) mayCure(keys []model.Path, file string, more []string, try func([]values.Assignment) (probeOutcome, error)) (bool, error) {
	if len(keys) > maxSuspects {
		return true, nil
	}
	var together []values.Assignment
	for _, key := range keys {
		before := len(together)
		for _, value := range s.probesFor(key, file, more) {
			probe := values.Assignment{Path: key, Value: value}
			outcome, err := try([]values.Assignment{probe})
			if err != nil || outcome == faultChanges {
				return true, err
			}
			if outcome == faultStays && len(together) == before {
				together = append(together, probe)
			}
		}
		if len(together) == before {
			return true, nil
		}
	}
	// A condition may ask for several keys at once.
	outcome, err := try(together)
	return outcome == faultChanges, err
}

// probesFor returns values of each type that a key may have, and the texts that a template compares it with.
func (s *Step) probesFor(key model.Path, file string, texts []string) []any {
	probes := []any{probeText, "1"}
	if value, _ := key.Lookup(s.unknown.values); value != "" && !isUnknownText(value) {
		probes = append(probes, true, int64(1), map[string]any{probeText: probeText}, []any{map[string]any{"name": probeText}})
	}
	for _, output := range s.outputsOf(file) {
		for _, hint := range output.Hints {
			if hint.Kind == emulator.Compared && slices.Equal(hint.Path, key) {
				probes = append(probes, hint.Text)
			}
		}
	}
	for _, text := range texts {
		probes = append(probes, text)
	}
	return probes
}

// probed returns the release with some values in place of unknown ones.
func (r Release) probed(probes []values.Assignment) Release {
	r.Assignments, r.isProbe = slices.Concat(r.Assignments, probes), true
	return r
}

// IsAsDeclared reports whether the release has no values but its own and placeholders.
func (r *Release) IsAsDeclared() bool {
	return !r.isProbe && !slices.ContainsFunc(r.Assignments, func(a values.Assignment) bool { return a.Origin != values.Placeholder })
}

// withSureFaults finds the faults of a step's templates that stay whatever its unknown keys hold. If a template was
// left out for such a fault, it returns the step anew, with that fault.
func (e *Evaluator) withSureFaults(r *rendering, step *Step, engine renderer) (*Step, error) {
	if step.unknown == nil || !step.Source.IsAsDeclared() {
		return step, nil
	}
	for _, fault := range step.stops() {
		if fault.Kind != model.FaultExecution && fault.Kind != model.FaultYAML || !step.isUnknownFault(fault) {
			continue
		}
		// The key that was read last is the likeliest cure.
		keys := step.unknownReadBy(fault.Template)
		slices.Reverse(keys)
		isCurable, err := step.mayCure(keys, fault.Template, nil, func(probes []values.Assignment) (probeOutcome, error) {
			other, err := e.newStep(r, new(step.Source.probed(probes)), e.emulate, step.assumedAPIs)
			if err != nil {
				return misfit, err
			}
			return outcomeFor(fault, step, other), nil
		})
		if err != nil {
			return nil, err
		}
		if !isCurable {
			step.sureFaults = append(step.sureFaults, fault)
		}
	}
	if !slices.ContainsFunc(step.sureFaults, func(fault render.Fault) bool { return slices.Contains(step.Rendered.Skipped, fault.Template) }) {
		return step, nil
	}
	step.allFaults = step.Rendered.Prepared.Faults
	return step, e.renderStep(r, step, step.Rendered.Prepared, engine)
}

// stops returns the faults of a step, and those for which templates were left out.
func (s *Step) stops() []render.Fault { return slices.Concat(s.Faults, s.Rendered.Excused) }

// outcomeFor tells what has become of a step's fault in a render with other values.
func outcomeFor(fault render.Fault, step, other *Step) probeOutcome {
	stops := other.stops()
	at := slices.IndexFunc(stops, func(f render.Fault) bool { return f.Location == fault.Location })
	switch {
	case at >= 0 && stops[at].Kind == fault.Kind && stops[at].Cause == fault.Cause:
		return faultStays
	case at >= 0 || len(stops) == 0:
		return faultChanges
	case other.progressIn(fault.Template) < step.progressIn(fault.Template):
		return misfit
	}
	return faultChanges
}

// progressIn counts the keys that a template has read before it stopped. One that ran to its end has got furthest.
func (s *Step) progressIn(path string) (count int) {
	for _, output := range s.outputsOf(path) {
		if !slices.Contains(s.Rendered.Failed, output) && !slices.Contains(s.Rendered.Unfinished, output) {
			return math.MaxInt
		}
		output.Reads(func(emulator.Read) { count++ })
	}
	return count
}

// cureKey tells a finding from the others of an evaluator, under whichever Helm version it is found.
type cureKey struct {
	identity                model.Identity
	field, valueSet, digest string
}

// keepIncurable clears Unknown of each finding that its suspects cannot cure.
func (e *Evaluator) keepIncurable(r *Result) error {
	for i, f := range r.Findings {
		source := r.Steps[f.Step].Source
		if len(f.suspects) == 0 || e.StaysNote(f) || !source.IsAsDeclared() {
			continue
		}
		key := cureKey{r.FullIdentity(f), f.FieldPath().Field(), r.Case.ValueSet, source.Digest}
		isCurable, isKnown := e.cures.Load(key)
		if !isKnown {
			var err error
			if isCurable, err = e.mayCureFinding(r, f); err != nil {
				return err
			}
			e.cures.Store(key, isCurable)
		}
		r.Findings[i].Unknown = isCurable.(bool)
	}
	return nil
}

func (e *Evaluator) mayCureFinding(r *Result, f Finding) (bool, error) {
	step, path := r.Steps[f.Step], f.FieldPath()
	small := r.Case
	if small.Concurrent {
		small = small.Narrow(r.StepsBehind(f))
	}
	// A fault in what a field holds may have just one cure, which no probe would hit upon. So any change of the field
	// counts as a cure, unless the fault is that the field is there at all, or that it differs from the running one.
	isUpdate := slices.ContainsFunc(r.Facts.Changes, func(c facts.Change) bool { return c.Object.ID == f.Object.ID && slices.Equal(c.Path, path) })
	isValueAtFault := !isUpdate && !slices.ContainsFunc(r.Facts.Violations, func(v facts.Violation) bool {
		return v.Reason == string(apiserver.UnknownField) && v.Object.ID == f.Object.ID && slices.Equal(v.Path, path)
	})
	var running []string
	if isUpdate && f.Item.Previous != nil && f.Item.Previous.Get(path...).Text() != "" {
		running = []string{f.Item.Previous.Get(path...).Text()}
	}
	return step.mayCure(f.suspects, f.Item.File.Path, running, func(probes []values.Assignment) (probeOutcome, error) {
		c := small.Clone()
		c.IsThorough = false
		for i := range c.Releases {
			// What is running has the same values.
			if c.Releases[i].Is(&step.Release) {
				c.Releases[i] = c.Releases[i].probed(probes)
			}
			c.Releases[i].isProbe = true
		}
		other, err := e.Evaluate(c, r.Helm)
		if err != nil || slices.ContainsFunc(other.Steps, func(s *Step) bool { return s.Release.Is(&step.Release) && len(s.Faults) > 0 }) {
			return misfit, err
		}
		if slices.ContainsFunc(other.Findings, func(g Finding) bool {
			return g.Identity.WithoutName() == f.Identity.WithoutName() && g.Item != nil && slices.Equal(g.Path, f.Path) &&
				(!isValueAtFault || reflect.DeepEqual(g.Item.Get(path...).Value, f.Item.Get(path...).Value))
		}) {
			return faultStays, nil
		}
		// The server says nothing more of an object that it cannot decode.
		if countMistyped(other, f) > countMistyped(r, f) || isUpdate && f.Item.Previous != nil && hasMistypedPrevious(other, f) {
			return misfit, nil
		}
		return faultChanges, nil
	})
}

// hasMistypedPrevious reports whether the running object of a finding holds something else than a text in its field.
func hasMistypedPrevious(r *Result, f Finding) bool {
	_, wasText := f.Item.Previous.Get(f.FieldPath()...).Value.(string)
	return wasText && slices.ContainsFunc(r.Cluster.Items(), func(item *timeline.Item) bool {
		field := item.Get(f.FieldPath()...)
		_, isText := field.Value.(string)
		return item.File.Name == f.Item.File.Name && item.Kind == f.Item.Kind && field.Set() && !isText
	})
}

// countMistyped counts the fields of the wrong type in the file of a finding's object.
func countMistyped(r *Result, f Finding) (count int) {
	for _, v := range r.Facts.Violations {
		if item := r.Cluster.Item(v.Object.ID); v.Reason == string(apiserver.WrongType) && item != nil && item.File.Name == f.Item.File.Name {
			count++
		}
	}
	return count
}
