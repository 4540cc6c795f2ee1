package explore

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// faultKeys returns the keys that are likeliest to have brought a fault about, the very likeliest last.
func (t *trial) faultKeys(v Variant, step *evaluate.Step, fault render.Fault) []model.Path {
	switch {
	case fault.Kind == model.FaultYAML:
		return t.keysAround(step, fault)
	case fault.Kind == model.FaultSchema && len(fault.Value) > 1:
		return []model.Path{fault.Value[:len(fault.Value)-1]}
	}
	return lastReads(outputsOf(step, fault.Template), v)
}

// culpritsOf returns the settings behind a fault, and the key to drop so that the rest of the variant can render.
// Unless they must be the fewest, it is content with any key without which the fault goes away.
func (t *trial) culpritsOf(v Variant, step *evaluate.Step, fault render.Fault, mustBeFewest bool) (culprits Variant, main model.Path) {
	if named := v.at(fault.Value); fault.Kind == model.FaultSchema && len(named.settings) > 0 {
		return named, named.settings[len(named.settings)-1].Path
	}
	fails := func(fewer Variant) bool {
		return slices.ContainsFunc(t.render(t.caseWithin(fewer, step, fault.Template)).Faults, func(other render.Fault) bool {
			return other.Kind == fault.Kind && other.Template == fault.Template && slices.Equal(other.Value, fault.Value) &&
				other.Location == fault.Location
		})
	}
	keys := t.faultKeys(v, step, fault)
	if !mustBeFewest && len(v.settings) > fewSettings {
		for _, key := range withEnclosing(keys) {
			if fewer := v.without(key); len(fewer.settings) < len(v.settings) && !fails(fewer) {
				return v.behind([]model.Path{key}), key
			}
		}
	}
	if culprits = narrow(v, keys, outputsOf(step, fault.Template), fails); !fault.Kind.Deliberate() || len(culprits.settings) > 2 {
		culprits, _ = shortest(culprits, fails)
	}
	for _, s := range culprits.leaves().settings {
		if main == nil || !slices.ContainsFunc(keys, func(key model.Path) bool { return overlaps(key, main) && !overlaps(key, s.Path) }) {
			main = s.Path
		}
	}
	return culprits, main
}

// withEnclosing lists some keys from the last, and then the maps around that one.
func withEnclosing(keys []model.Path) []model.Path {
	all := slices.Clone(keys)
	slices.Reverse(all)
	for end := 0; len(keys) > 0 && end < len(all[0])-2; end++ {
		all = append(all, all[0][:len(all[0])-1-end])
	}
	return all
}

// lastReads returns the keys of a variant that the first of some failed files read last.
func lastReads(outputs []*emulator.Output, v Variant) []model.Path {
	const few = 3
	var keys []model.Path
	for _, output := range outputs[:min(len(outputs), 1)] {
		output.Reads(func(read emulator.Read) {
			for _, s := range slices.Backward(v.settings) {
				if _, below := read.Path.Below(s.Path); below {
					keys = append(slices.DeleteFunc(keys, func(key model.Path) bool { return slices.Equal(key, s.Path) }), s.Path)
					break
				}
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
