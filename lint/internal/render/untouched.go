package render

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/reuse"
)

// Helm copies all of a chart's defaults up to four times, by reflection, which is most of the cost of repeating a few
// files. So for such a render the maps that pass through its coalescing unchanged go around that.

// setAside returns the chart's defaults without the maps that have no null and that nothing is given for, and those.
// A render of all files gets all defaults.
func (r *Rendered) setAside(defaults map[string]any) (kept, untouched map[string]any) {
	p := r.Prepared
	if r.Request.Only == nil || reuse.IsOff() || slices.ContainsFunc(p.Subcharts(), func(subchart Subchart) bool { return subchart.Imported }) {
		return defaults, nil
	}
	return p.Chart.split(defaults, p.Given)
}

func (c *Chart) split(defaults, given map[string]any) (kept, untouched map[string]any) {
	kept, untouched = map[string]any{}, map[string]any{}
	for key, value := range defaults {
		nested, _ := value.(map[string]any)
		over, isGiven := given[key]
		overMap, _ := over.(map[string]any)
		switch {
		case len(nested) == 0 || c.switchNames[key] || isGiven && overMap == nil:
			kept[key] = value
		case !isGiven && c.readOnly.isWithoutNull(nested):
			untouched[key] = value
		default:
			inner, aside := c.split(nested, overMap)
			kept[key] = inner
			if len(aside) > 0 {
				untouched[key] = aside
			}
		}
	}
	return kept, untouched
}

// putBack gives coalesced values a copy of what was set aside.
func putBack(coalesced, untouched map[string]any) {
	for key, value := range untouched {
		if nested, isThere := coalesced[key].(map[string]any); isThere {
			putBack(nested, value.(map[string]any))
		} else {
			coalesced[key] = model.CopyMap(value.(map[string]any))
		}
	}
}
