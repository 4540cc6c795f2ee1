package evaluate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/policy"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// unknownValues tells which keys of a release's values may be other than they seem.
type unknownValues struct {
	values map[string]any
	// prefixes are the keys of the missing dependencies, whose defaults were not seen.
	prefixes []model.Path
	// anyUnset is set if values that were not seen could give any key that is now unset.
	anyUnset bool
	// encrypted is set if some given value is ciphertext, or a reference to a secret store.
	encrypted bool
}

// unknownValuesOf returns nil if all is known.
func unknownValuesOf(release *Release, prepared *render.Prepared) *unknownValues {
	u := &unknownValues{values: prepared.Values, anyUnset: release.PartialValues}
	for _, missing := range prepared.MissingDependencies() {
		u.prefixes, u.anyUnset = append(u.prefixes, missing.Prefix), u.anyUnset || missing.Imported && missing.Enabled
	}
	model.Walk(prepared.Given, func(_ model.Path, value any) { u.encrypted = u.encrypted || isUnknownText(value) })
	if len(u.prefixes) == 0 && !u.anyUnset && !u.encrypted {
		return nil
	}
	return u
}

// isUnknownText recognises a value of a SOPS file, a reference that vals resolves, and what a deployer fills in later.
func isUnknownText(value any) bool {
	text, _ := value.(string)
	return strings.HasPrefix(text, "ENC[") || strings.HasPrefix(text, "ref+") && strings.Contains(text, "://") || strings.Contains(text, model.UnknownText)
}

// has reports whether a key is unknown. If whole is set, all that lies below it counts too.
func (u *unknownValues) has(key model.Path, whole bool) bool {
	if u == nil || len(key) == 0 {
		return false
	}
	value, found := key.Lookup(u.values)
	_, isMap := value.(map[string]any)
	if u.anyUnset && (value == nil || value == "") || isUnknownText(value) || u.encrypted && key[0] == "sops" {
		return true
	}
	return (!found || isMap && whole) && slices.ContainsFunc(u.prefixes, func(prefix model.Path) bool {
		_, below := key.Below(prefix)
		return below
	})
}

// readBy reports whether a template has read an unknown key.
func (u *unknownValues) readBy(output *emulator.Output) (found bool) {
	if u != nil {
		output.Reads(func(read emulator.Read) { found = found || u.has(read.Path, read.Whole) })
	}
	return found
}

// readsUnknown reports whether the template at a path has read an unknown key.
func (s *Step) readsUnknown(path string) bool { return len(s.unknownReadBy(path)) > 0 }

// unknownReadBy lists the unknown keys that the template at a path has read.
func (s *Step) unknownReadBy(path string) (keys []model.Path) {
	if s.unknown == nil {
		return nil
	}
	for _, output := range s.outputsOf(path) {
		output.Reads(func(read emulator.Read) {
			if s.unknown.has(read.Path, read.Whole) && !slices.ContainsFunc(keys, func(key model.Path) bool { return slices.Equal(key, read.Path) }) {
				keys = append(keys, read.Path)
			}
		})
	}
	return keys
}

func (s *Step) outputsOf(path string) []*emulator.Output {
	return slices.DeleteFunc(slices.Concat(s.Rendered.Failed, s.Rendered.Unfinished, s.Rendered.Outputs), func(output *emulator.Output) bool { return output.Path != path })
}

// mayHideObjects reports whether a template wrote nothing after it had read an unknown key, which may be its switch.
func (s *Step) mayHideObjects() bool {
	return s.unknown != nil && slices.ContainsFunc(s.Rendered.Outputs, func(output *emulator.Output) bool {
		return strings.TrimSpace(output.Text) == "" && s.unknown.readBy(output)
	})
}

// FailsForLackOfInput reports whether the chart may stop only because of something that the case cannot
// give it: an object that it looks up, or a value that was not seen.
func (s *Step) FailsForLackOfInput() bool {
	return len(s.Faults) > 0 && (s.failsAfterLookup() && s.Faults[0].Kind.Deliberate() || s.FailsOnUnknownValue())
}

// FailsOnUnknownValue reports whether each of the step's faults may come from a value that was not seen.
func (s *Step) FailsOnUnknownValue() bool {
	return len(s.Faults) > 0 && !slices.ContainsFunc(s.Faults, func(fault render.Fault) bool { return !s.isUnknownFault(fault) })
}

func (s *Step) isUnknownFault(fault render.Fault) bool {
	switch fault.Kind {
	case model.FaultRequired, model.FaultFail:
		return s.Release.PartialValues || s.readsUnknown(fault.Template)
	case model.FaultExecution, model.FaultYAML:
		return s.readsUnknown(fault.Template) && !slices.ContainsFunc(s.sureFaults, func(sure render.Fault) bool { return sure.Location == fault.Location })
	case model.FaultSchema:
		return s.unknown.has(fault.Value, true)
	}
	return false
}

func (s *Step) failsAfterLookup() bool {
	return s.Rendered != nil && len(s.Rendered.Failed) > 0 && s.Rendered.Failed[0].LooksUp() && !s.Faults[0].Unset
}

// restsOnUnknown reports whether a finding may be due to what was not seen. It is the one place that
// decides so, for every rule: by the values that the faulty line read, and by what the rule says is absent.
// If only some unknown keys speak for that, it returns those, which must then prove to be a cure.
func (e *Evaluator) restsOnUnknown(r *Result, f Finding) (mayRest bool, suspects []model.Path) {
	step := r.Steps[f.Step]
	if strings.Contains(f.Message, model.UnknownText) || r.maySupply(f) || r.restsOnGuess(f) || e.restsOnMistakenToggle(r, f) || f.Value != "" && step.unknown.has(model.ParseKey(f.Value), false) {
		return true, nil
	}
	if f.Item == nil {
		return step.FailsForLackOfInput() && !step.Declared || slices.ContainsFunc(step.Faults, func(fault render.Fault) bool {
			return fault.Location.File == f.Place.File && fault.Location.Line == f.Place.Line && step.isUnknownFault(fault)
		}), nil
	}
	if step.Release.IsPlain() {
		return isFilledInLater(f.Item, f.FieldPath()), nil
	}
	if step.unknown == nil || f.Item.RenderedAt != f.Step {
		return false, nil
	}
	keys, isWritten := e.Locator.KeysBehind(step.Rendered, f.Item, f.FieldPath())
	if !isWritten {
		// Any condition in the file may be the one that would have written the field.
		suspects = step.unknownReadBy(f.Item.File.Path)
		return len(suspects) > 0, suspects
	}
	// A null within a map that is printed whole is an unset key too.
	if field := f.Item.Get(f.FieldPath()...); step.unknown.anyUnset && len(keys) > 0 && !field.Set() || isUnknownText(field.Value) {
		return true, nil
	}
	suspects = slices.DeleteFunc(slices.Clone(keys), func(key model.Path) bool { return !step.unknown.has(key, true) })
	return len(suspects) > 0, suspects
}

// isFilledInLater reports whether a field of a plain manifest is encrypted with SOPS, or has a variable for a tool
// to replace.
func isFilledInLater(item *timeline.Item, path model.Path) bool {
	field := item.Get(path...)
	isSealed := item.Get("sops").Set() && len(path) > 0 && slices.Contains([]string{"sops", "type", "data", "stringData"}, path[0])
	return isSealed || isUnknownText(field.Value) || strings.Contains(field.Text(), "${")
}

// maySupply reports whether a release that was not seen whole may have what a finding says is absent.
func (r *Result) maySupply(f Finding) bool {
	if f.Absence == "" {
		return false
	}
	namespace := r.Steps[f.Step].Release.Namespace
	if f.Item != nil {
		namespace = cmp.Or(f.Item.Namespace, namespace)
	}
	reaches := func(other string) bool { return f.Absence == policy.AbsentFromCluster || other == namespace }
	return r.Steps[f.Step].lacksObjects() || slices.ContainsFunc(r.Case.Unseen, reaches) ||
		slices.ContainsFunc(r.Steps, func(step *Step) bool { return step.Declared && step.lacksObjects() && reaches(step.Release.Namespace) })
}

func (s *Step) lacksObjects() bool { return len(s.Faults) > 0 || s.Partial }
