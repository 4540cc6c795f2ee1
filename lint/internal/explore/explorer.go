// Package explore chooses which values to try beyond the declared ones, decides whether what they bring about is
// the chart's fault, and reduces them to the fewest that reproduce it. It opens no file.
//
// It tries two kinds of variant. A toggle or a choice is tried alone, with only what lets a template read it, since
// many faults need something else to be absent. All other branches are reached together, in a few full variants.
//
// A blank key gets two items if it is a list, and two keys if it is a map. Without a documented example, its content is
// a valid value of the Kubernetes field that it is named after or printed into. That field and the schema also suggest
// the awkward values: a digest, a long or numeric tag, a tag that is no version, a named port, null, a zero, another
// port, a second replica, a text that needs quotes, and the release's own namespace.
package explore

import (
	"math/big"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/solve"
)

// DefaultBudget returns the number of renders that exploring spends on a chart, unless told otherwise. A chart with
// many objects gets fewer, since each costs more.
func DefaultBudget(base *evaluate.Result) int {
	const most, least, objectsInAll = 400, 60, 8000
	return min(max(objectsInAll/max(len(base.Cluster.Items()), 1), least), most)
}

// Explorer decides what to try next. The same results in the same order give the same variants.
type Explorer struct {
	// Limit is the evaluator's work at which the budget is spent.
	Limit int
	// IsThorough has it judge every finding until the budget is spent, however many like it were excused.
	IsThorough bool
	// KeepsRejections has it keep each finding that it does not hold against the chart, with its renders.
	KeepsRejections bool

	evaluator *evaluate.Evaluator
	base      *evaluate.Result
	chart     *render.Chart
	solver    *solve.Solver
	coverage  *emulator.Coverage

	// singles are the settings that wait to be tried alone, and proposed names all that ever did.
	singles  []*single
	proposed map[string]bool
	scanned  map[*emulator.Output]bool
	// digests holds, for each file of the base with a workload or a Service, a digest of what can make those hang.
	digests map[string]string
	// byChangedFile holds, by file, the singles that changed its digest.
	byChangedFile map[string][]*single

	goals []*goal
	// everythingOn is what has rendered of the variant that switches on all that it can.
	everythingOn Variant
	// examples are the chart's own files of values that wait to be tried.
	examples []Variant
	// fullVariants counts those that have been made.
	fullVariants int
	// excuses are all there are, but in a test of one.
	excuses    []excuse
	excused    map[excusePlace][]excusedFinding
	explained  map[faultPlace]bool
	rejections []Rejection
	isRejected map[rejectionKey]bool
}

// New starts from the result of the first declared value set. It adds the branches that it sees to coverage.
func New(evaluator *evaluate.Evaluator, base *evaluate.Result, coverage *emulator.Coverage) *Explorer {
	e := withSolver(evaluator, base)
	e.coverage, e.digests = coverage, analyze.FileDigests(base.Cluster)
	e.proposeFromOutline()
	e.proposeFromRender(Variant{}, base.Steps[0].Rendered)
	e.goals, e.examples = e.listGoals(), e.exampleVariants()
	return e
}

// withSolver returns an explorer that can try variants, and proposes none.
func withSolver(evaluator *evaluate.Evaluator, base *evaluate.Result) *Explorer {
	rendered := base.Steps[0].Rendered
	chart := rendered.Prepared.Chart
	e := &Explorer{
		evaluator: evaluator, base: base, chart: chart, excuses: excuses,
		proposed: map[string]bool{}, scanned: map[*emulator.Output]bool{}, byChangedFile: map[string][]*single{},
		excused: map[excusePlace][]excusedFinding{}, explained: map[faultPlace]bool{}, isRejected: map[rejectionKey]bool{},
	}
	e.solver = &solve.Solver{
		Outline: chart.Outline(), Manual: chart.Manual(), Base: rendered.Prepared.ValuesWithDisabled(), MaySet: e.maySet,
		Serves: func(api string) bool {
			return slices.Contains(rendered.Request.Cluster.APIVersions, api) || slices.Contains(rendered.Request.CustomAPIs, api)
		},
	}
	return e
}

// maySet keeps to the chart's own keys, and to those of other people's subcharts that it names.
func (e *Explorer) maySet(key model.Path) bool {
	return !e.chart.IsForeignKey(key) || e.chart.NamesKey(key)
}

// Next returns the most promising variants, up to count, given the renders that are left to spend.
func (e *Explorer) Next(count, renders int) []Variant {
	// Full variants are few at a time, so that each learns from those before it what does not render.
	const mostAtOnce, rendersForEach = 2, 50
	// A variant takes several renders, so a small budget would be far exceeded by a whole batch.
	const rendersForVariant, fewest = 8, 2
	count = min(count, renders, max(renders/rendersForVariant, fewest))
	next := e.nextFull(min(count-1, mostAtOnce, max(renders/rendersForEach, 1)))
	if len(next) < count && len(e.examples) > 0 {
		next, e.examples = append(next, e.examples[0]), e.examples[1:]
	}
	slices.SortStableFunc(e.singles, func(a, b *single) int { return b.score - a.score })
	for len(next) < count && len(e.singles) > 0 {
		next = append(next, e.nextBundle())
	}
	return next
}

// nextBundle joins the best single with others that touch other files, since one render can then try them all.
func (e *Explorer) nextBundle() Variant {
	var bundle Variant
	touched, overlap := new(big.Int), new(big.Int)
	e.singles = slices.DeleteFunc(e.singles, func(s *single) bool {
		if len(bundle.singles) > 0 && (s.files.Sign() == 0 || touched.Sign() == 0 || overlap.And(touched, s.files).Sign() != 0) {
			return false
		}
		touched.Or(touched, s.files)
		bundle = bundle.with(s.Variant)
		bundle.singles = append(bundle.singles, s)
		return true
	})
	return bundle
}

// Observe learns from what became of a variant.
func (e *Explorer) Observe(outcome Outcome) {
	for _, refused := range outcome.refused {
		e.solver.Ban(refused)
	}
	for _, place := range outcome.explained {
		e.explained[place] = true
	}
	for _, output := range outcome.outputs {
		e.coverage.Add(output)
	}
	if outcome.Result == nil {
		return
	}
	if e.markDone(outcome.Variant); outcome.Variant.allOn {
		e.everythingOn = outcome.Variant
	}
	if len(outcome.Variant.singles) > 0 {
		e.proposeFromRender(outcome.Variant, outcome.Result.Steps[0].Rendered)
		e.proposePairs(outcome.Variant, outcome.Result)
	}
}
