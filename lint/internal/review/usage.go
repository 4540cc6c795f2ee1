package review

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// usage records which values a render read. Its maps are indexed by keys as --set writes them.
type usage struct {
	asked, whole map[string]bool
	// entered holds the maps of which some key was asked for.
	entered   map[string]bool
	subcharts []render.Subchart
	// hashed is set if a checksum alone reads the values as a whole, so that any key can restart pods.
	hashed bool
}

// uses returns the render's usage. It is built on first use, since most renders do not need it.
func (r *reviewer) uses() *usage {
	if r.usage != nil {
		return r.usage
	}
	u := &usage{asked: map[string]bool{}, whole: map[string]bool{}, entered: map[string]bool{}, subcharts: r.prepared.Subcharts()}
	note := func(read emulator.Read) {
		// Every chart reads the same global values.
		if global := slices.Index(read.Path, "global"); global > 0 {
			read.Path = read.Path[global:]
			read.Key = read.Path.Key()
		}
		if read.Whole {
			u.whole[read.Key] = true
		}
		if !u.asked[read.Key] && len(read.Path) > 0 {
			u.asked[read.Key], u.entered[read.Path[:len(read.Path)-1].Key()] = true, true
		}
	}
	for _, output := range r.rendered.Outputs {
		output.Reads(note)
	}
	if u.hashed = u.whole[""] && r.onlyHashesValues(); u.hashed {
		delete(u.whole, "")
	}
	for _, subchart := range u.subcharts {
		for _, key := range slices.Concat(subchart.Switches, []model.Path{subchart.Prefix}) {
			for end := range key {
				u.asked[key[:end+1].Key()] = true
			}
		}
		if subchart.Imported || !subchart.Enabled {
			u.whole[subchart.Prefix.Key()] = true
		}
	}
	// Only a parent that is not in the case could read these.
	u.asked["exports"], u.whole["exports"] = true, true
	r.usage = u
	return u
}

// wasRead reports whether a key was read, by itself or as a part of what is above it.
func (u *usage) wasRead(key model.Path) bool {
	for end := range len(key) + 1 {
		if u.whole[key[:end].Key()] || end < len(key) && model.IsIndex(key[end]) && u.asked[key[:end].Key()] {
			return true
		}
	}
	return u.asked[key.Key()]
}

// onlyHashesValues reports whether a checksum is the templates' only use of the values as a whole.
func (r *reviewer) onlyHashesValues() bool {
	read := r.prepared.Chart.Outline()
	return read.HashesValues && !read.Values.Has(outline.Whole)
}

// wasReadWhole reports whether a map, or one above it, was read with all that it holds.
func (u *usage) wasReadWhole(key model.Path) bool {
	for end := range len(key) + 1 {
		if u.whole[key[:end].Key()] {
			return true
		}
	}
	return false
}
