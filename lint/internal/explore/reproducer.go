package explore

import (
	"slices"
	"sort"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// narrow tries the settings that most often are enough: those behind some keys, and else those that some files read.
func narrow(v Variant, keys []model.Path, outputs []*emulator.Output, reproduces func(Variant) bool) Variant {
	read := evaluate.ReadBy(v.assignments(), outputs)
	var paths []model.Path
	for _, a := range read {
		paths = append(paths, a.Path)
	}
	tried := 0
	for _, likely := range []Variant{v.behind(keys), v.behind(paths)} {
		if count := len(likely.settings); count > tried && count < len(v.settings) {
			if tried = count; reproduces(likely) {
				return likely
			}
		}
	}
	return v
}

const (
	// maxReproducer is the most settings that a finding may need. Nobody would meet one that needs more.
	maxReproducer = 6
	// fewSettings is the number up to which each is simply tried without.
	fewSettings = 5
)

// shortest returns the fewest settings and APIs for which reproduces holds, as it does for the variant. It reports
// false if those are too many. The last call of reproduces that returns true has the answer.
func shortest(v Variant, reproduces func(Variant) bool) (Variant, bool) {
	if len(v.settings) > fewSettings {
		var found bool
		if v, found = bisect(v, reproduces); !found {
			return v, false
		}
	}
	for i := len(v.settings) - 1; i >= 0; i-- {
		fewer := v.keep(func(at int, _ setting) bool { return at != i })
		if len(fewer.settings) < len(v.settings) && len(fewer.settings)+len(fewer.apis) > 0 && reproduces(fewer) {
			// What seemed needed may only have made up for this one.
			v, i = fewer, len(fewer.settings)
		}
	}
	// No API at all is the likeliest, and then any one.
	for i := -1; i < len(v.apis) && len(v.apis) > min(i+1, 1); i++ {
		fewer := v
		if fewer.apis = v.apis[max(i, 0) : i+1]; reproduces(fewer) {
			return fewer, true
		}
	}
	return v, true
}

// bisect finds the settings that are needed one by one: each ends the shortest start of the list that reproduces.
func bisect(v Variant, reproduces func(Variant) bool) (Variant, bool) {
	var needed []int
	var keys []model.Path
	for end := len(v.settings); end > 0 && len(needed) < maxReproducer; {
		end = sort.Search(end-1, func(last int) bool {
			return reproduces(v.keep(func(at int, _ setting) bool { return at <= last || slices.Contains(needed, at) }))
		})
		needed, keys = append(needed, end), append(keys, v.settings[end].Path)
		likely := v.behind(keys)
		if len(likely.settings) > len(needed)+fewSettings {
			likely = v.keep(func(at int, _ setting) bool { return slices.Contains(needed, at) })
		}
		if reproduces(likely) {
			return likely, true
		}
	}
	return v, false
}

// smallest cuts each list and map of a variant down to its first part, if reproduces then still holds.
func (e *Explorer) smallest(v Variant, reproduces func(Variant) bool) Variant {
	for i, s := range v.settings {
		var part any
		switch value := s.Value.(type) {
		case []any:
			if len(value) > 1 {
				part = value[:1]
			}
		case map[string]any:
			// Without a key that a template reads by name, the same line might fail for another reason.
			if names, key := model.SortedKeys(value), e.solver.Outline.Values.Find(s.Path); len(names) > 1 && key != nil && len(key.Children) == 0 {
				part = map[string]any{names[0]: value[names[0]]}
			}
		}
		smaller := v
		smaller.settings = slices.Clone(v.settings)
		if smaller.settings[i].Value = part; part != nil && reproduces(smaller) {
			v = smaller
		}
	}
	return v
}
