package review

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manual"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/solve"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// checkMistakes reports the actions that are wrong under any values: all, or only those that ignore a given key.
func (r *reviewer) checkMistakes(all bool) {
	chart := r.prepared.Chart
	if !all && len(r.prepared.Given) == 0 {
		return
	}
	// A chart has thousands of possible mistakes, and a user gives a few keys.
	var givenKeys map[*outline.Key]bool
	if !all {
		givenKeys = map[*outline.Key]bool{}
		addKeysOf(givenKeys, chart.Outline().Values, r.prepared.Given)
	}
	for _, mistake := range chart.Outline().Mistakes {
		if !all && !givenKeys[mistake.Subject] {
			continue
		}
		key := mistake.Key()
		given, isGiven := key.Lookup(r.prepared.Given)
		if !all && (key == nil || !isGiven) || r.isHarmlessByDefault(mistake) {
			continue
		}
		problem := facts.ValueProblem{
			Problem: string(mistake.Kind), Key: key.Key(), Place: placeOf(mistake.Site), Detail: mistake.Text, Meant: mistake.Meant, Target: mistake.Target, ByUser: key != nil && isGiven && given != true,
		}
		if (all || problem.ByUser) && chart.IsOwnFile(problem.Place.File) && r.bearsOut(mistake, &problem) && !slices.Contains(r.found, problem) {
			r.found = append(r.found, problem)
		}
	}
}

// addKeysOf adds a key of the outline, and those below it that a tree of values has.
func addKeysOf(keys map[*outline.Key]bool, key *outline.Key, tree any) {
	keys[key] = true
	entries, _ := tree.(map[string]any)
	for name, value := range entries {
		if child := key.Children[name]; child != nil {
			addKeysOf(keys, child, value)
		}
	}
}

// isHarmlessByDefault is quick to rule out the many tests and prints that are wrong only with a rare kind of default.
func (r *reviewer) isHarmlessByDefault(mistake outline.Mistake) bool {
	if mistake.Subject == nil {
		return false
	}
	value, _ := r.prepared.Default(mistake.Subject.Path())
	return mistake.Kind == outline.FalseText && value != "false" || mistake.Kind == outline.AsItIs && value != nil && manual.ShapeOf(value) != manual.List
}

// noEffect is the problem of a key that templates read, and that still does not reach a manifest.
const noEffect = "no-effect"

// bearsOut reports whether the chart's defaults make a mistake of what the templates show, and completes its problem.
func (r *reviewer) bearsOut(mistake outline.Mistake, problem *facts.ValueProblem) bool {
	chart, key := r.prepared.Chart, mistake.Subject
	isManifest := !strings.HasSuffix(problem.Place.File, ".txt")
	switch mistake.Kind {
	case outline.BareTest:
		toggle, _ := r.prepared.Default(mistake.Key())
		return manual.ShapeOf(toggle) == manual.Boolean && !key.Has(outline.Dumped)
	case outline.UndefinedHelper:
		return len(chart.Unvendored()) == 0
	case outline.Indentation, outline.LevelMap:
		shape := solve.DumpedShape(chart.Manual(), key)
		problem.Problem = string(outline.Indentation)
		return isManifest && (shape == manual.Map && (mistake.Kind == outline.Indentation || !key.IsInItem()) || shape == manual.List && mistake.Kind == outline.Indentation)
	case outline.AfterItem:
		problem.Problem = string(outline.Indentation)
		return isManifest && solve.DumpedShape(chart.Manual(), key) == manual.List
	case outline.AsItIs:
		entry := chart.Manual().Of(key)
		isList := entry.Shape == manual.List || entry.Shape == manual.AnyShape && solve.DumpedShape(chart.Manual(), key) == manual.List &&
			(entry.Example != nil || solve.LandsIn(key, solve.FieldNamedBy(key.Name)) && key.Fields[0].Kind != "ConfigMap")
		problem.Problem = "as-it-is"
		// A list that has one item by default is mostly meant to keep one.
		value, _ := r.prepared.Default(key.Path())
		items, _ := value.([]any)
		return isManifest && len(items) != 1 && !key.Has(outline.Inspected) && isList
	case outline.AlwaysTrue:
		// `quote` makes no text of nil, and is the usual way to tell false from unset.
		value, _ := r.prepared.Default(key.Path())
		return value == "" || values.IsEmpty(value) && !strings.HasSuffix(mistake.Text, "quote")
	case outline.OtherGuard:
		tested, _ := r.prepared.Default(mistake.Other.Path())
		problem.Problem, problem.Detail = noEffect, "it is printed only if "+mistake.Other.Path().Key()+" is set, which is not printed there"
		return manual.ShapeOf(tested) != manual.Boolean && chart.Manual().HasRoomFor(key) && (chart.Manual().Offers(key) || chart.Manual().Offers(mistake.Other))
	case outline.FalseText:
		// A test around the line that prints the key only asks whether it is given.
		return !key.Has(outline.DropsZero) && !problem.ByUser
	case outline.FixedEntry:
		value, _ := r.prepared.Default(key.Path())
		return values.IsEmpty(value)
	case outline.LateDefault:
		problem.Problem, problem.Detail = noEffect, "it is the fallback for a text of YAML, which is never empty"
	case outline.Fallback:
		first, _ := r.prepared.Default(mistake.Other.Path())
		problem.Problem, problem.Detail = noEffect, "it is only the fallback for "+mistake.Other.Path().Key()+", which has a default"
		return manual.ShapeOf(first) == manual.Text && first != "" && len(key.Reads) == 1 && key.Parent == mistake.Other.Parent && r.isOnlyReadByName(key)
	case outline.DeadEnd:
		toggle, _ := r.prepared.Default(key.Path())
		problem.Problem, problem.Detail = noEffect, mistake.Text+" of the same name comes only while "+mistake.Other.Path().Key()+" is off"
		return toggle == false
	case outline.Enclosed:
		first, _ := r.prepared.Default(mistake.Other.Path())
		problem.Problem, problem.Detail = noEffect, "it stands inside the test of "+mistake.Other.Path().Key()+", which is about another field"
		// The parts of one setting, such as a user and a password, rightly go together.
		areFields := solve.FieldNamedBy(key.Name) != "" && (key.Parent != mistake.Other.Parent || len(mistake.Other.Children) > 0 || manual.ShapeOf(first) == manual.Map)
		return areFields && (values.IsEmpty(first) || first == true) && r.isOnlyReadByName(key) && !slices.ContainsFunc(key.Reads, func(reading outline.Reading) bool {
			return reading.Site.Location().File == problem.Place.File && !reading.When.Needs(mistake.Other)
		})
	case outline.MissingBraces, outline.MapOrder, outline.Glued, outline.FieldInLoop:
		return isManifest
	}
	return true
}

// switchesItself reports whether a subchart's own templates test its switch.
func (r *reviewer) switchesItself(subchart render.Subchart, toggle model.Path) bool {
	key := r.prepared.Chart.OutlineFor(toggle).Values.Find(toggle)
	return key != nil && slices.ContainsFunc(key.Reads, func(reading outline.Reading) bool {
		return strings.Contains(reading.Site.Location().File, subchart.Name+"/templates/")
	})
}

// checkConditions finds a dependency whose condition names no key, while its values have a switch that nothing reads.
func (r *reviewer) checkConditions() {
	for _, subchart := range r.prepared.Subcharts() {
		if len(subchart.Switches) == 0 || r.prepared.Chart.IsForeignKey(subchart.Prefix[:len(subchart.Prefix)-1]) {
			continue
		}
		named := subchart.Switches[0]
		meant := subchart.Prefix.With(named[len(named)-1])
		toggle, _ := meant.Lookup(r.prepared.Values)
		if manual.ShapeOf(toggle) == manual.Boolean && !slices.ContainsFunc(subchart.Switches, func(key model.Path) bool {
			value, _ := key.Lookup(r.prepared.Values)
			return value != nil
		}) && !r.switchesItself(subchart, meant) {
			r.add("dead-condition", meant, named.Key())
		}
	}
}
