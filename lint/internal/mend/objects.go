package mend

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/repair"
)

// forObject proposes edits for a finding about a field of an object.
func (s *search) forObject() (proposals []repair.Proposal) {
	item, path := s.finding.Item, s.finding.FieldPath()
	if item.RenderedAt != s.finding.Step && s.before.Steps[item.RenderedAt].Rendered != s.step.Rendered {
		return nil
	}
	proposals = slices.Concat(s.forRepeats(), s.forAPIVersion(), s.forStrategy())
	if s.finding.Severity == model.Note {
		return proposals
	}
	proposals = slices.Concat(proposals, s.forUnknownFields(), s.forNames())
	line := s.evaluator.Locator.RenderedLine(item, path)
	own := s.writersOf(item.File, line, 0, 0)
	if !s.finding.Traits.IsAboutShape && item.Kind != "" && item.Name != "" {
		return append(proposals, each(own, builtIns, repair.Roots, repair.Joins)...)
	}
	around := slices.Concat(own, s.writersOf(item.File, line, -1, 1))
	if len(path) > 1 {
		around = append(around, s.writersOf(item.File, s.evaluator.Locator.RenderedLine(item, path[:len(path)-1]), 0, 1)...)
	}
	return slices.Concat(proposals, each(own, repair.Quotes), each(s.linesAt(s.valueBehind(path)), repair.Quotes), each(around, repair.Indentations, repair.Joins, repair.Dumps, builtIns, repair.Roots))
}

// valueBehind returns the line of the values that gives a field its content, if one does.
func (s *search) valueBehind(path model.Path) model.Location {
	if _, key := s.evaluator.Locator.Field(s.step.Rendered, s.finding.Item, path); key != nil {
		return s.evaluator.Locator.Value(s.step.Rendered.Prepared, key).Location
	}
	return model.Location{}
}

// linesOf returns those that write a field of the finding's object, in the templates or in the values.
func (s *search) linesOf(path model.Path) []repair.Span {
	item := s.finding.Item
	return append(s.writersOf(item.File, s.evaluator.Locator.RenderedLine(item, path), 0, 0), s.linesAt(s.valueBehind(path))...)
}

// forUnknownFields proposes the right name for each field that the object misspells. One may be why another is missing.
func (s *search) forUnknownFields() (proposals []repair.Proposal) {
	rename := func(path model.Path, meant []string) {
		for _, line := range s.linesOf(path) {
			proposals = append(proposals, repair.Renames(repair.Key(line, path[len(path)-1]), meant)...)
		}
	}
	for _, violation := range s.before.Facts.Violations {
		if violation.Meant != "" && violation.Object.ID == s.finding.Object.ID {
			rename(violation.Path, []string{violation.Meant})
		}
	}
	// Without these two, no type is known against which the fields could be checked.
	if item := s.finding.Item; item.Kind == "" || item.APIVersion == "" {
		for _, name := range model.SortedKeys(item.Body) {
			rename(model.Path{name}, model.NearNames(name, []string{"apiVersion", "kind"}))
		}
	}
	return proposals
}

// forNames proposes to spell alike a name that the finding's field holds and one that another field has.
func (s *search) forNames() (proposals []repair.Proposal) {
	wanted := s.finding.Item.Get(s.finding.FieldPath()...)
	text := cmp.Or(wanted.Text(), wanted.Get("name").Text())
	if s.chart() == nil || text == "" {
		return nil
	}
	near := map[string]bool{}
	for _, object := range objectsOf(s.step) {
		model.Walk(object.WithoutSchemas(), func(path model.Path, value any) {
			if other, _ := value.(string); path[len(path)-1] == "name" && min(model.SlipOf(text, other), model.SlipOf(other, text)) != model.NoSlip {
				near[other] = true
			}
		})
	}
	for _, other := range slices.Sorted(maps.Keys(near)) {
		one, another := differingWords(text, other)
		if one == "" || another == "" {
			continue
		}
		order := s.chart().Vocabulary().Compare(one, another)
		if order <= 0 {
			proposals = append(proposals, s.forLoneWord(one, another)...)
		}
		if order >= 0 {
			proposals = append(proposals, s.forLoneWord(another, one)...)
		}
	}
	return proposals
}

// differingWords returns the first word in which two names differ.
func differingWords(one, other string) (string, string) {
	isGap := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words, others := strings.FieldsFunc(one, isGap), strings.FieldsFunc(other, isGap)
	for i := 0; len(words) == len(others) && i < len(words); i++ {
		if words[i] != others[i] {
			return words[i], others[i]
		}
	}
	return "", ""
}

// forLoneWord proposes another word for one that the chart's own templates have only once.
func (s *search) forLoneWord(word, meant string) []repair.Proposal {
	var places []repair.Span
	for _, path := range s.chart().OwnTemplates() {
		if s.chart().IsEditable(path) {
			places = append(places, s.sourceOf(model.File{Path: path, Data: s.chart().Text(path)}).Whole().Words(word)...)
		}
	}
	if len(places) != 1 {
		return nil
	}
	return repair.Renames(places, []string{meant})
}

// forRepeats proposes to delete the one of two equal keys that can never count.
func (s *search) forRepeats() (proposals []repair.Proposal) {
	item := s.finding.Item
	for _, repeat := range item.Repeats {
		if !slices.Equal(repeat.Path, s.finding.FieldPath()) {
			continue
		}
		firstAt, first := s.evaluator.Locator.Line(s.step.Rendered, item.File, item.Document.Offset+repeat.First)
		lastAt, last := s.evaluator.Locator.Line(s.step.Rendered, item.File, item.Document.Offset+repeat.Line)
		firstLine, hasFirst := s.lineAt(firstAt)
		lastLine, hasLast := s.lineAt(lastAt)
		// A helper's line serves other objects too, and one under a condition is not always there to take over.
		switch isOwn := func(at model.Location) bool { return at.File == item.File.Path }; {
		case !hasFirst || !hasLast || firstLine == lastLine || repeat.Loses:
		case isOwn(lastAt) && isAlwaysWith(first, last) && strings.TrimSpace(firstLine.String()) == strings.TrimSpace(lastLine.String()):
			proposals = append(proposals, repair.Removal(lastLine)...)
		case isOwn(firstAt) && isAlwaysWith(last, first) && len(repair.Removal(lastLine)) > 0:
			proposals = append(proposals, repair.Removal(firstLine)...)
		}
	}
	return proposals
}

// isAlwaysWith reports whether a line stands under no condition that another lacks.
func isAlwaysWith(line, other emulator.Origin) bool {
	return !slices.ContainsFunc(line.Guards, func(guard model.Path) bool {
		return !slices.ContainsFunc(other.Guards, func(shared model.Path) bool { return slices.Equal(guard, shared) })
	})
}

func (s *search) forAPIVersion() (proposals []repair.Proposal) {
	for _, unserved := range s.before.Facts.Unserved {
		if unserved.Object.ID == s.finding.Object.ID && unserved.Instead != "" && unserved.Reason == "removed" && kube.KeptItsFields(unserved.APIVersion, unserved.Object.Kind) {
			for _, line := range s.linesOf(model.Path{"apiVersion"}) {
				proposals = append(proposals, repair.APIVersion(line, unserved.APIVersion, unserved.Instead)...)
			}
		}
	}
	return proposals
}

// forStrategy proposes one only for the declared values, since it makes every upgrade stop a pod before the next runs.
func (s *search) forStrategy() []repair.Proposal {
	item := s.finding.Item
	isStalled := slices.ContainsFunc(s.before.Facts.Rollouts, func(r facts.Rollout) bool { return r.Object.ID == s.finding.Object.ID && r.Surges && !r.ServesWebhook })
	if !isStalled || !item.Is("Deployment") || item.Get("spec", "strategy").Set() || !s.step.Source.IsAsDeclared() || s.finding.Severity == model.Note {
		return nil
	}
	return each(s.linesOf(model.Path{"spec"}), repair.Strategy)
}
