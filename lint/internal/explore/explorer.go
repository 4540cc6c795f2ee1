// Package explore chooses which cases to try beyond the declared ones, and reduces a case to the fewest
// values that reproduce a finding. It only reads results: the caller evaluates the cases. It opens no file.
package explore

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// DefaultBudget is the number of renders that exploring spends on a chart, unless told otherwise.
const DefaultBudget = 300

// maxAssignments bounds a variant, so that its findings stay easy to reproduce.
const maxAssignments = 3

// longReleaseName has 40 characters, as the names that pipelines build from a team, a stage and a region do.
const longReleaseName = "platform-services-production-eu-central1"

// Variant is a value set to try, given by how it differs from the first declared one.
type Variant struct {
	Assignments []values.Assignment
	ReleaseName string

	score int
	// onlySamples is set if the variant only gives empty maps and lists some content, and so leads to no other.
	onlySamples bool
}

// Explorer decides what to try next. It learns from each render which keys that one read,
// so a toggle inside a block is tried with the block switched on.
// The same results in the same order give the same variants.
type Explorer struct {
	base *evaluate.Result
	// digests holds, for each file of the base with a workload or a Service, a digest of what can make those hang.
	digests  map[string]string
	coverage *emulator.Coverage
	queue    []Variant
	known    map[values.Assignment]bool
	scanned  map[*emulator.Output]bool
	// byChangedFile holds, by file, the variants that changed its digest.
	byChangedFile map[string][]Variant
	paired        map[string]bool
}

// New starts from the result of the first declared value set. It adds the branches that it sees to coverage.
func New(base *evaluate.Result, coverage *emulator.Coverage) *Explorer {
	const first = 100
	e := &Explorer{
		base: base, digests: analyze.FileDigests(base.Cluster), coverage: coverage,
		queue: []Variant{{ReleaseName: longReleaseName, score: first}},
		known: map[values.Assignment]bool{}, scanned: map[*emulator.Output]bool{}, byChangedFile: map[string][]Variant{}, paired: map[string]bool{},
	}
	e.propose(Variant{}, base.Steps[0].Rendered, 0)
	return e
}

// Next takes up to count of the most promising variants off the queue.
func (e *Explorer) Next(count int) []Variant {
	slices.SortStableFunc(e.queue, func(a, b Variant) int { return b.score - a.score })
	count = min(count, len(e.queue))
	next := slices.Clone(e.queue[:count])
	e.queue = e.queue[count:]
	return next
}

// Observe queues what a variant's render suggests.
func (e *Explorer) Observe(variant Variant, result *evaluate.Result) {
	rendered, gained := result.Steps[0].Rendered, 0
	for _, output := range rendered.Outputs {
		gained += e.coverage.Add(output)
	}
	if len(rendered.Faults) > 0 || variant.ReleaseName != "" || variant.onlySamples {
		return
	}
	changedFiles := e.changedFiles(analyze.FileDigests(result.Cluster))
	bonus := -3
	if len(changedFiles) > 0 {
		bonus = 0
	} else if gained > 0 {
		bonus = -2
	}
	if len(variant.Assignments) < maxAssignments {
		e.propose(variant, rendered, bonus-len(variant.Assignments))
	}
	for _, file := range changedFiles {
		for _, other := range e.byChangedFile[file] {
			e.pair(other, variant)
		}
		e.byChangedFile[file] = append(e.byChangedFile[file], variant)
	}
}

func (e *Explorer) propose(variant Variant, rendered *render.Rendered, bonus int) {
	prepared := rendered.Prepared
	p := &proposals{prepared: prepared, known: e.known, subcharts: prepared.Subcharts()}
	for _, output := range rendered.Outputs {
		// An output that another render shares has read the same values, and so suggests the same.
		if !e.scanned[output] {
			e.scanned[output] = true
			p.fromOutput(output)
		}
	}
	if len(variant.Assignments) == 0 || len(p.subcharts) != len(e.base.Steps[0].Rendered.Prepared.Subcharts()) {
		p.fromChart()
	}
	// Nearly all of these are harmless, so one render tries them all.
	if len(p.samples) > 0 {
		const sampleScore = 4
		e.queue = append(e.queue, Variant{Assignments: slices.Concat(variant.Assignments, p.samples), score: sampleScore + bonus, onlySamples: true})
	}
	for _, found := range p.found {
		if assignments, fits := combine(variant.Assignments, []values.Assignment{found.Assignment}); fits {
			e.queue = append(e.queue, Variant{Assignments: assignments, score: found.score + bonus})
		}
	}
}

// changedFiles lists the files whose workloads or Services a variant changed in a way that could make them hang.
func (e *Explorer) changedFiles(digests map[string]string) []string {
	var files []string
	for file, digest := range e.digests {
		// A workload that is gone counts only if another takes its place.
		if other, kept := digests[file]; other != digest && (kept || len(digests) >= len(e.digests)) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

// pair queues two variants that reach one object as one.
func (e *Explorer) pair(a, b Variant) {
	const pairScore = 3
	assignments, fits := combine(a.Assignments, b.Assignments)
	if name := strings.Join(slices.Sorted(slices.Values(values.Arguments(assignments))), " "); fits && !e.paired[name] {
		e.paired[name] = true
		e.queue = append(e.queue, Variant{Assignments: assignments, score: pairScore + 2 - len(assignments)})
	}
}

// combine reports false if the two set a key differently, if one adds nothing, or if there would be too many.
func combine(a, b []values.Assignment) ([]values.Assignment, bool) {
	combined := slices.Clone(a)
	for _, assignment := range b {
		switch at := slices.IndexFunc(a, func(s values.Assignment) bool { return s.Key == assignment.Key }); {
		case at < 0:
			combined = append(combined, assignment)
		case a[at] != assignment:
			return nil, false
		}
	}
	return combined, len(combined) > len(a) && (len(combined) > len(b) || len(a) == 0) && len(combined) <= maxAssignments
}
