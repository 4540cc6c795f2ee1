package matrix

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// DefaultBudget is the number of renders that exploring spends on a chart, unless told otherwise.
const DefaultBudget = 300

// maxSettings bounds a probe, so that its findings stay easy to reproduce.
const maxSettings = 3

// LongReleaseName has 40 characters, as the names that pipelines build from a team, a stage and a region do.
const LongReleaseName = "platform-services-production-eu-central1"

// Probe is a value set to try, given by how it differs from the first declared one.
type Probe struct {
	Settings    []Setting
	ReleaseName string

	score int
	// fills is set if the probe only gives empty maps and lists some content, and so leads to no other.
	fills bool
}

// Observation is what came of a probe.
type Observation struct {
	// Probe has the placeholders that it turned out to need.
	Probe    Probe
	Rendered *render.Rendered
	// Shapes holds, for each file with a workload or a Service, a digest of what makes those hang.
	Shapes map[string]string
}

// Explorer decides what to try next. It learns from each render which keys that one read,
// so a toggle inside a block is tried with the block switched on.
// The same observations in the same order give the same probes.
type Explorer struct {
	base     Observation
	coverage *emulator.Coverage
	queue    []Probe
	known    map[Setting]bool
	scanned  map[*emulator.Output]bool
	// reshaping holds, by file, the probes that changed its shape.
	reshaping map[string][]Probe
	paired    map[string]bool
}

// NewExplorer starts from the render of the first declared set. It adds what it sees to coverage.
func NewExplorer(base Observation, coverage *emulator.Coverage) *Explorer {
	const first = 100
	e := &Explorer{
		base: base, coverage: coverage, queue: []Probe{{ReleaseName: LongReleaseName, score: first}},
		known: map[Setting]bool{}, scanned: map[*emulator.Output]bool{}, reshaping: map[string][]Probe{}, paired: map[string]bool{},
	}
	e.propose(base, 0)
	return e
}

// Next takes up to count of the most promising probes off the queue.
func (e *Explorer) Next(count int) []Probe {
	slices.SortStableFunc(e.queue, func(a, b Probe) int { return b.score - a.score })
	count = min(count, len(e.queue))
	next := slices.Clone(e.queue[:count])
	e.queue = e.queue[count:]
	return next
}

// Observe queues what a probe's render suggests.
func (e *Explorer) Observe(seen Observation) {
	gained := 0
	for _, output := range seen.Rendered.Outputs {
		gained += e.coverage.Add(output)
	}
	if len(seen.Rendered.Faults) > 0 || seen.Probe.ReleaseName != "" || seen.Probe.fills {
		return
	}
	reshaped := e.reshaped(seen)
	bonus := -3
	if len(reshaped) > 0 {
		bonus = 0
	} else if gained > 0 {
		bonus = -2
	}
	if len(seen.Probe.Settings) < maxSettings {
		e.propose(seen, bonus-len(seen.Probe.Settings))
	}
	for _, file := range reshaped {
		for _, other := range e.reshaping[file] {
			e.pair(other, seen.Probe)
		}
		e.reshaping[file] = append(e.reshaping[file], seen.Probe)
	}
}

func (e *Explorer) propose(seen Observation, bonus int) {
	prepared := seen.Rendered.Prepared
	p := &proposals{prepared: prepared, known: e.known, subcharts: prepared.Subcharts()}
	for _, output := range seen.Rendered.Outputs {
		// An output that another render shares has read the same values, and so suggests the same.
		if !e.scanned[output] {
			e.scanned[output] = true
			p.fromOutput(output)
		}
	}
	if len(seen.Probe.Settings) == 0 || len(p.subcharts) != len(e.base.Rendered.Prepared.Subcharts()) {
		p.fromChart()
	}
	// Nearly all of these are harmless, so one render tries them all.
	if len(p.fillings) > 0 {
		const fillingScore = 4
		e.queue = append(e.queue, Probe{Settings: slices.Concat(seen.Probe.Settings, p.fillings), score: fillingScore + bonus, fills: true})
	}
	for _, found := range p.found {
		if settings, fits := combine(seen.Probe.Settings, []Setting{found.Setting}); fits {
			e.queue = append(e.queue, Probe{Settings: settings, score: found.score + bonus})
		}
	}
}

// reshaped lists the files whose workloads or Services a probe changed in a way that could make them hang.
func (e *Explorer) reshaped(seen Observation) []string {
	var files []string
	for file, shape := range e.base.Shapes {
		// A workload that is gone counts only if another takes its place.
		if other, kept := seen.Shapes[file]; other != shape && (kept || len(seen.Shapes) >= len(e.base.Shapes)) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

// pair queues two probes that reach one object as one.
func (e *Explorer) pair(a, b Probe) {
	const pairScore = 3
	settings, fits := combine(a.Settings, b.Settings)
	if name := strings.Join(slices.Sorted(slices.Values(Arguments(settings))), " "); fits && !e.paired[name] {
		e.paired[name] = true
		e.queue = append(e.queue, Probe{Settings: settings, score: pairScore + 2 - len(settings)})
	}
}

// combine reports false if the two set a key differently, if one adds nothing, or if there would be too many.
func combine(a, b []Setting) ([]Setting, bool) {
	combined := slices.Clone(a)
	for _, setting := range b {
		switch at := slices.IndexFunc(a, func(s Setting) bool { return s.Key == setting.Key }); {
		case at < 0:
			combined = append(combined, setting)
		case a[at] != setting:
			return nil, false
		}
	}
	return combined, len(combined) > len(a) && (len(combined) > len(b) || len(a) == 0) && len(combined) <= maxSettings
}

// ReadBy keeps the settings whose keys some of the outputs read.
func ReadBy(settings []Setting, outputs []*emulator.Output) []Setting {
	read := map[string]bool{}
	for _, output := range outputs {
		output.Reads(func(r emulator.Read) { read[r.Key] = read[r.Key] || r.Whole })
	}
	return slices.DeleteFunc(slices.Clone(settings), func(s Setting) bool {
		key, _, _ := strings.Cut(s.Key, "[")
		_, asked := read[key]
		for path := model.ParseKey(key); len(path) > 0 && !asked; path = path[:len(path)-1] {
			asked = read[path.Key()]
		}
		return !asked
	})
}

// Shortest drops the settings without which reproduces still holds: runs of them first, and then single ones.
func Shortest(settings []Setting, reproduces func([]Setting) bool) []Setting {
	for run := max(len(settings)/2, 1); run > 0; run /= 2 {
		for i := 0; i < len(settings); {
			if fewer := slices.Delete(slices.Clone(settings), i, min(i+run, len(settings))); len(fewer) > 0 && reproduces(fewer) {
				settings = fewer
			} else {
				i += run
			}
		}
	}
	return settings
}
