package evaluate

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/solve"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// maxPlaceholderRounds bounds the renders that are spent on getting past `required`.
const maxPlaceholderRounds = 20

// SupplyPlaceholders gives the releases that take placeholders the values that their charts insist on.
func (e *Evaluator) SupplyPlaceholders(c *Case, helm helmver.Version) error {
	if !slices.ContainsFunc(c.Releases, func(r Release) bool { return r.TakesPlaceholders }) {
		return nil
	}
	for range maxPlaceholderRounds {
		r, err := e.render(c, helm)
		if err != nil {
			return err
		}
		supplied := false
		for i := range c.Releases {
			if release := &c.Releases[i]; release.TakesPlaceholders {
				var changed bool
				release.Assignments, changed = WithPlaceholders(release.Assignments, r.Steps[i])
				supplied = supplied || changed
			}
		}
		if !supplied {
			break
		}
		c.renderings = nil
	}
	return nil
}

// WithPlaceholders returns the assignments with a placeholder for each value that a step's faults only ask for.
// It reports false if that changes nothing.
func WithPlaceholders(assignments []values.Assignment, step *Step) ([]values.Assignment, bool) {
	supplied, changed := slices.Clone(assignments), false
	for _, fault := range step.allFaults {
		for _, placeholder := range placeholdersFor(fault, step.Rendered) {
			placeholder.Origin = values.Placeholder
			switch at := slices.IndexFunc(supplied, func(a values.Assignment) bool { return slices.Equal(a.Path, placeholder.Path) }); {
			case at < 0 && (fault.Unset || fault.Kind != model.FaultSchema):
				supplied, changed = append(supplied, placeholder), true
			case at >= 0 && supplied[at].Origin == values.Placeholder && !supplied[at].Equal(placeholder) && fault.Kind == model.FaultSchema:
				supplied[at], changed = placeholder, true
			}
		}
	}
	return supplied, changed
}

// placeholdersFor returns values that get past a refusal: for the key that it names or, failing that, for the empty
// keys in its condition.
func placeholdersFor(fault render.Fault, rendered *render.Rendered) []values.Assignment {
	named := values.Assignment{Path: fault.Value, Value: fault.Placeholder}
	switch {
	case fault.Kind == model.FaultRequired && len(fault.Value) > 0, fault.Kind == model.FaultSchema && len(fault.Value) > 0 && fault.Placeholder != nil:
		return []values.Assignment{named}
	case fault.Kind != model.FaultRequired && fault.Kind != model.FaultFail:
		return nil
	}
	chart := rendered.Prepared.Chart
	solver := &solve.Solver{
		Outline: chart.OutlineFor(model.Path{"global"}), Manual: chart.Manual(), Base: rendered.Prepared.Values,
		Serves: func(api string) bool { return slices.Contains(rendered.Request.Cluster.APIVersions, api) },
		MaySet: func(model.Path) bool { return true },
	}
	if !chart.IsForeignFile(fault.Template) {
		solver.Outline = chart.Outline()
	}
	draft := solver.NewDraft()
	for _, refusal := range solver.Outline.Refusals {
		if at := refusal.Site.Location(); at.File == fault.Location.File && at.Line == fault.Location.Line && draft.Avoid(refusal.When) {
			return withFirstItems(draft.Assignments)
		}
	}
	if len(fault.Value) > 0 {
		return []values.Assignment{named}
	}
	return nil
}

// hasGuess reports whether one of the release's made-up values passes a test.
func (r *Release) hasGuess(test func(values.Assignment) bool) bool {
	return slices.ContainsFunc(r.Assignments, func(a values.Assignment) bool { return a.Origin == values.Placeholder && test(a) })
}

func (r *Release) hasGuesses() bool { return r.hasGuess(func(values.Assignment) bool { return true }) }

// toleratesSchemaFault reports whether a schema complains only of a value that is missing or made up.
func (r *Release) toleratesSchemaFault(fault render.Fault) bool {
	return fault.Kind == model.FaultSchema &&
		(fault.Unset || r.hasGuess(func(a values.Assignment) bool { return slices.Equal(a.Path, fault.Value) }))
}

// NeedsValues reports whether a chart's bare defaults stop for lack of values that no placeholder could give.
func (r *Result) NeedsValues() bool {
	step := r.Steps[0]
	return len(r.Case.Releases) == 1 && step.Source.TakesPlaceholders && slices.ContainsFunc(step.Faults, func(f render.Fault) bool {
		return f.Kind == model.FaultRequired || f.Kind == model.FaultFail || step.mayFailOnGuess(f) || step.LacksBlock(f)
	})
}

// LacksBlock reports whether a template reads into a block that the chart leaves to others: the global values, of which
// it has none, an empty map that it also passes on whole, or one whose keys all stand in comments.
func (s *Step) LacksBlock(f render.Fault) bool {
	_, expression, isRead := strings.Cut(f.Expression, ".Values.")
	if !isRead || !strings.HasPrefix(f.Cause, "nil pointer") {
		return false
	}
	key, prepared := model.ParseKey(expression), s.Rendered.Prepared
	for end := 1; end < len(key); end++ {
		value, isListed := prepared.Default(key[:end])
		if values.IsEmpty(value) {
			block := prepared.Chart.Outline().Values.Find(key[:end])
			isShown := block != nil && slices.ContainsFunc(block.Sorted(), func(inner *outline.Key) bool { return prepared.Chart.Manual().Of(inner).Example != nil })
			return end == 1 && key[0] == "global" || isListed && (block.Has(outline.Dumped) || isShown)
		}
	}
	return false
}

// mayFailOnGuess reports whether the template that failed has read a placeholder.
func (s *Step) mayFailOnGuess(f render.Fault) bool {
	if !s.Source.hasGuesses() {
		return false
	}
	failing := slices.DeleteFunc(slices.Concat(s.Rendered.Failed, s.Rendered.Outputs), func(output *emulator.Output) bool { return output.Path != f.Template })
	return f.Template == "" || len(ReadBy(s.Source.Assignments, failing)) > 0
}

// ReadBy keeps the assignments whose keys some of the rendered files read.
func ReadBy(assignments []values.Assignment, outputs []*emulator.Output) []values.Assignment {
	read := map[string]bool{}
	for _, output := range outputs {
		output.Reads(func(r emulator.Read) { read[r.Key] = read[r.Key] || r.Whole })
	}
	return slices.DeleteFunc(slices.Clone(assignments), func(a values.Assignment) bool {
		key := a.Path
		if item := slices.IndexFunc(key, model.IsIndex); item > 0 {
			key = key[:item]
		}
		_, asked := read[key.Key()]
		for ; len(key) > 0 && !asked; key = key[:len(key)-1] {
			asked = read[key.Key()]
		}
		return !asked
	})
}

// restsOnGuess reports whether a finding is about a value that was made up.
func (r *Result) restsOnGuess(f Finding) bool {
	s, violations := r.Steps[f.Step], r.Facts.Violations
	if !s.Source.hasGuesses() {
		return false
	}
	if r.lacksKeyForGuess(f) {
		return true
	}
	if f.Item == nil {
		return s.Source.hasGuess(func(a values.Assignment) bool { return a.Path.Key() == f.Value || holdsPlaceholder(f.Message, a) })
	}
	path := f.FieldPath()
	text := f.Item.Get(path...).Text()
	for _, entry := range f.Item.Data() {
		if !entry.Undecodable && slices.Equal(entry.Field.Path, path) {
			text = entry.Text
		}
	}
	refused := f.DeclaredOnly || slices.ContainsFunc(violations, func(v facts.Violation) bool { return v.Object.ID == f.Object.ID && slices.Equal(v.Path, path) })
	return refused && s.Source.hasGuess(func(a values.Assignment) bool { return slices.Contains(a.Texts(), text) || holdsPlaceholder(text, a) })
}

// holdsPlaceholder leaves out short placeholders, such as numbers, which may stand in a text by chance.
func holdsPlaceholder(text string, placeholder values.Assignment) bool {
	return slices.ContainsFunc(placeholder.Texts(), func(own string) bool { return len(own) > len("65535") && strings.Contains(text, own) })
}

// lacksKeyForGuess reports whether a pod misses a key of an object whose template has read a placeholder.
// With the value that a user would give instead, the key may well be there.
func (r *Result) lacksKeyForGuess(f Finding) bool {
	step := r.Steps[f.Step]
	return slices.ContainsFunc(r.Facts.Needs, func(need facts.Need) bool {
		if need.Object != f.Object || need.Key == "" || need.Key != f.Key || len(need.Provider) == 0 {
			return false
		}
		provider := r.Cluster.Item(need.Provider[0].ID)
		outputs := slices.DeleteFunc(slices.Clone(step.Rendered.Outputs), func(output *emulator.Output) bool { return output.Path != provider.File.Path })
		return slices.ContainsFunc(ReadBy(step.Source.Assignments, outputs), func(a values.Assignment) bool { return a.Origin == values.Placeholder })
	})
}

// textLists holds the maps and lists whose items are texts, into which a chart may well mean to print a boolean.
var textLists = []string{"annotations", "labels", "data", "stringData", "args", "command"}

// restsOnMistakenToggle reports whether a value was tried as true that is no toggle: its default is false only to say
// that it is unset, and it fills a field of another type.
func (e *Evaluator) restsOnMistakenToggle(r *Result, f Finding) bool {
	step, path := r.Steps[f.Step], f.FieldPath()
	if len(step.Source.Assignments) == 0 || f.Item == nil || len(path) < 2 || !f.Item.Get(path...).True() ||
		path[len(path)-1] == "value" || slices.Contains(textLists, path[len(path)-2]) {
		return false
	}
	if !slices.ContainsFunc(r.Facts.Violations, func(v facts.Violation) bool {
		return v.Reason == string(apiserver.WrongType) && v.Object.ID == f.Object.ID && slices.Equal(v.Path, path)
	}) {
		return false
	}
	keys, _ := e.Locator.KeysBehind(step.Rendered, f.Item, path)
	return slices.ContainsFunc(keys, func(key model.Path) bool {
		return slices.ContainsFunc(step.Source.Assignments, values.Assignment{Path: key, Value: true}.Equal)
	})
}

// withFirstItems cuts lists down to one item, since every reproducer has to repeat the placeholders.
func withFirstItems(assignments []values.Assignment) []values.Assignment {
	for i, a := range assignments {
		if items, _ := a.Value.([]any); len(items) > 1 {
			assignments[i].Value = items[:1]
		}
	}
	return assignments
}
