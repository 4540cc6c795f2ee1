package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
)

// underEveryVersion evaluates a case under every known Helm version. Only those that it is sensitive to cost a render.
func underEveryVersion(e *evaluate.Evaluator, c *evaluate.Case) (map[helmver.Version]*evaluate.Result, error) {
	results := map[helmver.Version]*evaluate.Result{}
	for _, helm := range slices.Backward(helmver.All()) {
		var err error
		if results[helm], err = e.Evaluate(c, helm); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// betweenVersions spares a render for each version of a chart that reads Helm's version number. If two versions
// differ in nothing else and pass a test alike, the newer one's result stands for those between them.
func betweenVersions(e *evaluate.Evaluator, c *evaluate.Case, test func(*evaluate.Result) bool) (map[helmver.Version]*evaluate.Result, error) {
	results := map[helmver.Version]*evaluate.Result{}
	var fill func(span []helmver.Version) error
	fill = func(span []helmver.Version) (err error) {
		first, last := span[0], span[len(span)-1]
		for _, helm := range []helmver.Version{last, first} {
			if results[helm], err = e.Evaluate(c, helm); err != nil {
				return err
			}
		}
		noted := (results[first].Noted | results[last].Noted) &^ helmver.ExactVersion
		isAlike := test(results[first]) == test(results[last]) && !slices.ContainsFunc(span, func(helm helmver.Version) bool { return !helm.Agrees(last, noted) })
		if middle := len(span) / 2; !isAlike && len(span) > 2 {
			return cmp.Or(fill(span[middle:]), fill(span[:middle+1]))
		}
		for _, helm := range span[1:] {
			results[helm] = results[last]
		}
		return nil
	}
	return results, fill(helmver.All())
}

// decidingTrait finds the one trait that turns a result into that of another Helm version, as far as test can tell.
// It returns 0 if no single trait does.
func decidingTrait(e *evaluate.Evaluator, from, to *evaluate.Result, test func(*evaluate.Result) bool) (helmver.Traits, error) {
	suspects := (from.Helm.Traits ^ to.Helm.Traits) & (from.Noted | to.Noted)
	if suspects&(suspects-1) == 0 {
		return suspects, nil
	}
	for trait := range suspects.Each() {
		changed := from.Helm
		changed.Traits ^= trait
		r, err := e.Evaluate(to.Case, changed)
		if err != nil {
			return 0, err
		}
		if test(r) == test(to) {
			return trait, nil
		}
	}
	return 0, nil
}

// causeOf words what a trait changed, with the place where it mattered to a file or, if file is empty, to any.
func causeOf(trait helmver.Traits, file string, renders ...*render.Rendered) model.Cause {
	change := helmver.Describe(trait)
	cause := model.Cause{Message: fmt.Sprintf("on Helm %s %s; on %s %s",
		helmver.SpanOf(trait, true), change.With, strings.Replace(helmver.SpanOf(trait, false), "up to", "versions up to", 1), change.Without)}
	for _, rendered := range renders {
		if rendered == nil {
			continue
		}
		for _, output := range rendered.Outputs {
			at := slices.IndexFunc(output.Notes, func(note emulator.Note) bool { return note.Trait == trait })
			if at >= 0 && cause.Location.File == "" && (output.Name == file || file == "") {
				cause.Location = output.Notes[at].Site.Location()
			}
		}
	}
	return cause
}

// smallestCase returns as little of a finding's case as shows it, since that is tried under many versions.
func (s *session) smallestCase(m *merged, shows func(*evaluate.Result) bool) (*evaluate.Case, error) {
	c := cmp.Or(m.partial, m.result).Case
	if !c.FollowUp || c.Concurrent || m.Step > 0 || m.Whole {
		return c, nil
	}
	// The upgrade that follows has no part in it, and would double the work.
	if m.Item == nil {
		return s.withOnlyFile(c, m, failingTemplate(m), c.WithoutFollowUp(), shows)
	}
	// Nor has the review of the values a part in a finding about an object.
	whole := fileOfCase{Case: c}
	if s.partials[whole] == nil {
		s.partials[whole] = c.WithoutReview()
	}
	if len(m.Related) > 0 || m.Absence != "" || len(m.result.Steps[0].Files) < manyFiles {
		return s.partials[whole], nil
	}
	return s.withOnlyFile(c, m, m.Item.File.Path, s.partials[whole], shows)
}

// withOnlyFile returns a finding's case with just the template at a path if that shows it, and else the whole one.
func (s *session) withOnlyFile(c *evaluate.Case, m *merged, path string, whole *evaluate.Case, shows func(*evaluate.Result) bool) (*evaluate.Case, error) {
	if path == "" {
		return whole, nil
	}
	key := fileOfCase{c, path}
	if s.partials[key] == nil {
		s.partials[key] = c.Within(m.result.Steps[0], path)
	}
	if r, err := s.Evaluate(s.partials[key], m.result.Helm); err != nil || shows(r) {
		return s.partials[key], err
	}
	return whole, nil
}

// failingTemplate returns the path of the template that a chart's own refusal stops, if a finding is about that.
func failingTemplate(m *merged) string {
	for _, fault := range m.result.Steps[0].Faults {
		if fault.Kind.Deliberate() && fault.Location.File == m.Place.File && fault.Location.Line == m.Place.Line {
			return fault.Template
		}
	}
	return ""
}

// manyFiles is the number from which rendering one file of a chart saves more than it costs.
const manyFiles = 8

type fileOfCase struct {
	*evaluate.Case
	file string
}

// allVersionsWith returns the Helm versions under which a finding holds at its severity, and what sets them apart.
func (s *session) allVersionsWith(m *merged) (ranges []string, causes []model.Cause, err error) {
	shows := func(r *evaluate.Result) bool {
		found := r.Find(m.Identity)
		return found != nil && found.Severity.Rank() >= m.Severity.Rank()
	}
	// What is said of the keys of the values comes from reading the templates, whatever Helm runs them.
	if m.Item == nil && m.Severity == model.Note && !m.latent && !m.result.Failed() && !m.Whole {
		return helmver.Ranges(func(helmver.Version) bool { return true }), nil, nil
	}
	c, err := s.smallestCase(m, shows)
	if err != nil {
		return nil, nil, err
	}
	results, err := betweenVersions(s.Evaluator, c, shows)
	if err != nil {
		return nil, nil, err
	}
	file := ""
	if m.Item != nil {
		file = m.Item.File.Name
	}
	all := helmver.All()
	for i := 1; i < len(all); i++ {
		older, newer := results[all[i-1]], results[all[i]]
		// A version that cannot render the chart at all says nothing about this finding.
		if shows(older) == shows(newer) || !shows(older) && older.Failed() || !shows(newer) && newer.Failed() {
			continue
		}
		trait, err := decidingTrait(s.Evaluator, older, newer, shows)
		if err != nil {
			return nil, nil, err
		}
		if trait == 0 {
			continue
		}
		if cause := causeOf(trait, file, slices.Concat(newer.Renders(), older.Renders())...); !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	return helmver.Ranges(func(helm helmver.Version) bool { return shows(results[helm]) }), causes, nil
}
