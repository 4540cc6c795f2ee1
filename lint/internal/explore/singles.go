package explore

import (
	"math/big"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/solve"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// single is one setting with what it needs, and how likely it is to matter.
type single struct {
	Variant
	score int
	// files has a bit for each file that it may change. It is 0 if those are not known.
	files *big.Int
}

var (
	// hazardous matches the names behind which the known kinds of hang hide.
	hazardous = lazy.Regexp(`(?i)host(network|port)|^kind$|^mode$|^architecture$|strategy|antiaffinity|replica|persist|hook|job|backup|migrat|autoscal`)
	// existingObject matches the keys that name an object which the user supplies.
	existingObject = lazy.Regexp(`(?i)existing`)
	// watchedNamespaces matches the keys in which users also name the release's own namespace.
	watchedNamespaces = lazy.Regexp(`^(watch|watched|target)Namespaces?$`)
)

// flip is another value for a key.
type flip struct {
	value any
	score int
}

// flipsOf lists the other values that the chart offers for a key, and those that often make a rollout hang.
func flipsOf(key *outline.Key, path model.Path, current any, isTested bool, choices []any) []flip {
	name := path[len(path)-1]
	// A key stands for the field that it is printed into or, where a whole map is, for the one of its own name.
	standsFor := func(field string) bool {
		return key != nil && solve.LandsIn(key, field) || strings.EqualFold(name, field)
	}
	var flips []flip
	switch on, isBool := current.(bool); {
	case isBool && isTested && !on:
		// Switching a thing on reaches new text, and switching it off seldom does.
		flips = []flip{{true, 3}}
	case isBool && isTested:
		flips = []flip{{false, 1}}
	case isBool && (standsFor("hostNetwork") || hazardous().MatchString(name)):
		flips = []flip{{!on, -1}}
	case isBool:
	case current == nil && isTested && solve.IsToggle(name):
		flips = []flip{{true, 1}}
	case values.IsEmpty(current) && standsFor("hostPort") && !isContainer(current):
		flips = []flip{{render.Placeholder(model.Path{"hostPort"}), 2}}
	case current == 1.0 && standsFor("replicas"):
		flips = []flip{{int64(2), 0}}
	case current == "ClusterIP" && len(choices) == 0:
		flips = []flip{{"NodePort", -1}}
	default:
		text, isText := current.(string)
		for _, choice := range choices {
			if (isText || current == nil) && !strings.EqualFold(text, choice.(string)) {
				flips = append(flips, flip{choice, 2})
			}
		}
	}
	if len(flips) == 0 || existingObject().MatchString(path.Key()) || isInSecurityContext(path) {
		return nil
	}
	for i := range flips {
		if slices.ContainsFunc(path[max(len(path)-2, 0):], hazardous().MatchString) || slices.ContainsFunc([]string{"replicas", "hostPort", "hostNetwork"}, standsFor) {
			flips[i].score += 4
		}
	}
	return flips
}

// isInSecurityContext reports whether a key goes into a security context as it is, so that the user answers for it.
func isInSecurityContext(key model.Path) bool {
	last := len(key) - 1
	return last > 0 && key[last] != "enabled" && strings.HasSuffix(strings.ToLower(key[last-1]), "securitycontext")
}

// proposeFromOutline queues each toggle and choice with the cheapest values under which a template reads it.
func (e *Explorer) proposeFromOutline() {
	e.solver.Outline.Values.Walk(func(key *outline.Key) {
		path, found := solve.PathOf(key, e.solver.Base)
		if !found || !e.solver.Manual.Offers(key) {
			return
		}
		current, _ := path.Lookup(e.solver.Base)
		if current == false && key.Has(outline.AsBlock) && !key.Has(outline.Dumped) {
			e.proposed[values.Assignment{Path: path, Value: true}.String()] = true
			return // It is a text that is not set.
		}
		choices := e.solver.Choices(key)
		if len(key.Compared) == 0 && key.Has(outline.Printed|outline.Dumped) && !hazardous().MatchString(key.Name) {
			choices = nil // No branch depends on them.
		}
		for _, f := range flipsOf(key, path, current, key.Has(outline.Tested) || len(key.Compared) > 0, choices) {
			e.proposeAlone(key, values.Assignment{Path: path, Value: f.value}, f.score)
		}
		if e.proposeForms(key, path, current); isBlank(current) {
			e.proposeFilled(key, path)
		}
	})
	for _, subchart := range e.base.Steps[0].Rendered.Prepared.Subcharts() {
		for _, key := range subchart.Switches {
			if current, _ := key.Lookup(e.solver.Base); !subchart.Library && (current == nil || current == subchart.Enabled) && e.maySet(key) {
				assignment := values.Assignment{Path: key, Value: !subchart.Enabled}
				e.propose(variantWith(assignment), assignment, 2)
			}
		}
	}
	e.proposeSparse()
}

// proposeFilled queues the blank keys that a full variant does not do justice to.
func (e *Explorer) proposeFilled(key *outline.Key, path model.Path) {
	switch namespace := e.base.Steps[0].Release.Namespace; {
	case watchedNamespaces().MatchString(key.Name) && key.Item != nil && len(key.Item.Children) == 0:
		e.proposeAlone(key, values.Assignment{Path: path, Value: []any{namespace}}, 1)
	case watchedNamespaces().MatchString(key.Name) && key.Has(outline.AsText):
		e.proposeAlone(key, values.Assignment{Path: path, Value: namespace}, 1)
	case key.Has(outline.Alternative) && !key.Has(outline.Dumped|outline.Ranged) && !existingObject().MatchString(path.Key()):
		// The conditions of two things that belong together, such as a volume and its mount, may list different keys.
		e.proposeAlone(key, e.solver.Sample(key, path), 0)
	}
}

// proposeAlone queues an assignment with the cheapest values under which a template reads its key.
func (e *Explorer) proposeAlone(key *outline.Key, main values.Assignment, score int) {
	if draft := e.cheapestDraft(key, func(path model.Path, _ any) (values.Assignment, bool) {
		return values.Assignment{Path: path, Value: main.Value, Origin: main.Origin}, true
	}); draft != nil {
		e.propose(variantOf(draft), main, score)
	}
}

// cheapestDraft changes a key, and adds the fewest other assignments with which a template reads it. It may return nil.
func (e *Explorer) cheapestDraft(key *outline.Key, change solve.Change) (best *solve.Draft) {
	for _, reading := range key.Reads {
		if draft := e.solver.NewDraft(); draft.Meet(reading.When, key, change) && (best == nil || len(draft.Assignments) < len(best.Assignments)) {
			if best = draft; len(draft.Assignments) <= 1 {
				break
			}
		}
	}
	return best
}

// proposeFromRender queues the toggles and choices that the outline has lost track of, and that a render shows.
func (e *Explorer) proposeFromRender(variant Variant, rendered *render.Rendered) {
	const maxNeeded = 2
	for _, output := range rendered.Outputs {
		// An output that another render shares has read the same values, and so suggests the same.
		if e.scanned[output] {
			continue
		}
		e.scanned[output] = true
		read := evaluate.ReadBy(variant.assignments(), []*emulator.Output{output})
		needed := variant.keep(func(_ int, s setting) bool { return slices.ContainsFunc(read, s.Equal) })
		if len(needed.settings) > maxNeeded {
			continue
		}
		try := func(path model.Path, isTested bool, choices ...any) {
			current, isSet := path.Lookup(rendered.Prepared.Values)
			if len(path) == 0 || !isSet || needed.sets(path) {
				return
			}
			for _, f := range flipsOf(e.solver.Outline.Values.Find(path), path, current, isTested, choices) {
				if assignment := (values.Assignment{Path: path, Value: f.value}); e.maySet(path) {
					e.propose(Variant{apis: needed.apis, settings: append(slices.Clip(needed.settings), setting{Assignment: assignment})}, assignment, f.score)
				}
			}
		}
		for _, hint := range output.Hints {
			if hint.Kind == emulator.Tested {
				try(hint.Path, true)
			} else if hint.Kind == emulator.Compared && solve.IsChoice(hint.Text) {
				try(hint.Path, true, hint.Text)
			}
		}
	}
}

func (v Variant) sets(key model.Path) bool {
	return slices.ContainsFunc(v.settings, func(s setting) bool { return overlaps(s.Path, key) })
}

// propose queues a variant, unless its main assignment has been queued before.
func (e *Explorer) propose(v Variant, main values.Assignment, score int) {
	if name := main.String(); !e.proposed[name] && len(v.settings) > 0 {
		e.proposed[name] = true
		e.queue(v, score-len(v.settings)+1)
	}
}

func (e *Explorer) queue(v Variant, score int) {
	files := new(big.Int)
	for _, s := range v.settings {
		key := e.solver.Outline.Values.Find(s.Path)
		if key == nil || key.Files().Sign() == 0 || key.Has(outline.Enabling) {
			files.SetInt64(0)
			break
		}
		files.Or(files, key.Files())
	}
	e.singles = append(e.singles, &single{v, score, files})
}

// proposePairs queues together the singles that change one workload or Service in a way that could make it hang.
func (e *Explorer) proposePairs(bundle Variant, result *evaluate.Result) {
	const maxSettings, pairScore = 3, 5
	digests := analyze.FileDigests(result.Cluster)
	for _, output := range result.Steps[0].Rendered.Outputs {
		// A workload that is gone counts only if another takes its place.
		before, existed := e.digests[output.Name]
		if now, kept := digests[output.Name]; !existed || now == before || !kept && len(digests) < len(e.digests) {
			continue
		}
		for _, s := range bundle.singles {
			if len(bundle.singles) > 1 && len(evaluate.ReadBy(s.assignments(), []*emulator.Output{output})) == 0 {
				continue
			}
			for _, other := range e.byChangedFile[output.Name] {
				pair := other.with(s.Variant)
				name := pair.name()
				isNew := len(pair.settings) > max(len(other.settings), len(s.settings)) && !e.proposed[name]
				if isNew && len(pair.settings) <= maxSettings && !pair.contradictsItself() {
					e.proposed[name] = true
					e.queue(pair, pairScore-len(pair.settings))
				}
			}
			e.byChangedFile[output.Name] = append(e.byChangedFile[output.Name], s)
		}
	}
}

func (v Variant) name() string {
	names := make([]string, len(v.settings))
	for i, s := range v.settings {
		names[i] = s.String()
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func (v Variant) contradictsItself() bool {
	for i, s := range v.settings {
		if (Variant{settings: v.settings[:i]}).sets(s.Path) {
			return true
		}
	}
	return false
}
