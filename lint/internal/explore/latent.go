package explore

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Latent is a finding with the result of the fewest values that give it.
type Latent struct {
	Result  *evaluate.Result
	Finding evaluate.Finding
	// IsMinor is set if it is worth only a note.
	IsMinor bool
	// LongestName is set for a finding that needs a long release name: the length up to which names work.
	LongestName int
	// Partial, if set, is the result of rendering only the files that it takes to show the finding.
	Partial *evaluate.Result
}

// suspect is a finding of a variant that may be the chart's fault.
type suspect struct {
	*trial
	Latent
	variant Variant
	// within holds the files that are enough to show the finding, if a few are.
	within []string
}

// maxExcuses is the number of findings of one rule and template that may turn out not to be the chart's fault,
// before its further ones are left unjudged.
const maxExcuses = 4

// Judge returns a finding of a variant with its shortest reproducer, or nil if it is not known to be the chart's
// fault. [Explorer.Rejections] then says why.
func (e *Explorer) Judge(v Variant, r *evaluate.Result, f evaluate.Finding) (*Latent, error) {
	s := &suspect{trial: &trial{Explorer: e, helm: r.Helm}, Latent: Latent{Result: r, Finding: f}, variant: v}
	place := excusePlace{f.Rule, s.file()}
	earlier := e.excused[place]
	if !s.mayCount() || slices.ContainsFunc(earlier, s.isExcusedBy) {
		return nil, nil
	}
	if s.reason() != "" && s.isAboutTriedValue() {
		return nil, s.reject(model.TriedValues, holdsTriedValue)
	}
	hasTime := e.IsThorough && e.evaluator.Work() <= e.Limit
	if len(earlier) >= maxExcuses && s.fault() == nil && !hasTime {
		return nil, s.reject(model.NotJudged, "several like it in its template were not")
	}
	// To reduce many settings with renders of the whole chart takes dozens of those, which a spent budget does not have.
	const manySettings = 500
	s.within = s.enoughFiles()
	if s.within == nil && len(v.settings) > manySettings && e.evaluator.Work() > e.Limit {
		return nil, s.reject(model.NotJudged, "the budget was spent")
	}
	excuse := "it takes more settings than anybody would combine"
	if s.reduce() {
		excuse = s.firstExcuse()
	}
	if excuse != "" {
		e.excused[place] = append(earlier, excusedFinding{f.Identity, s.variant.assignments()})
		return nil, s.reject(model.TriedValues, excuse)
	}
	if s.IsMinor = s.IsMinor || s.needsUnusualTag(); !s.IsMinor {
		s.variant = s.smallest(s.variant, s.reproduces)
	}
	if s.within = nil; s.Result.Case.OnlyFiles != nil {
		s.Partial = s.Result
		if !s.holdsWithAllFiles() {
			return nil, s.reject(model.TriedValues, "a render of all templates does not show it")
		}
	}
	return &s.Latent, s.err
}

// enoughFiles returns a few templates that show the finding without the others, or nil.
func (s *suspect) enoughFiles() []string {
	f := s.Finding
	switch {
	case s.fault() != nil:
		return []string{s.file()}
	case f.Step > 0 || f.Whole:
		return nil
	case s.reason() != "" && s.hasOwnSchema(), f.Item == nil && len(outputsOf(s.Result.Steps[0], s.file())) > 0:
		return []string{s.file()}
	case f.Item == nil || f.Absence != "" && len(f.Related) == 0 || len(s.variant.settings) <= fewSettings:
		return nil
	}
	files := s.files()
	if s.evaluate(s.caseWithin(s.variant, s.Result.Steps[0], files...)).Find(f.Identity) == nil {
		return nil
	}
	return files
}

// holdsWithAllFiles adds what the other files insist on, since nobody would get as far as the finding without that.
func (s *suspect) holdsWithAllFiles() bool {
	for range maxReproducer {
		c := s.caseOf(s.variant).WithoutFollowUp()
		more := s.variant.withRequired(s.render(c))
		if len(more.settings) == len(s.variant.settings) {
			return s.isShownBy(s.evaluate(c))
		}
		s.variant = more
	}
	return false
}

// excusePlace is a rule and a template.
type excusePlace struct{ rule, file string }

// excusedFinding is a finding that some assignments give, and that is not the chart's fault.
type excusedFinding struct {
	identity    model.Identity
	assignments []values.Assignment
}

func (s *suspect) isExcusedBy(known excusedFinding) bool {
	return known.identity == s.Finding.Identity && !slices.ContainsFunc(known.assignments, func(a values.Assignment) bool { return !s.variant.has(a) })
}

// reduce reports false if the finding needs too many settings.
func (s *suspect) reduce() (isShort bool) {
	// A variant that does not render has been reduced already.
	if s.fault() != nil && s.Finding.Step == 0 {
		return true
	}
	origin := s.origin()
	keys := slices.Concat(origin.Values, origin.Guards, []model.Path{model.ParseKey(s.Finding.Value)})
	s.variant, isShort = shortest(narrow(s.variant, keys, s.outputs(), s.reproduces), s.reproduces)
	return isShort
}

// file is the template whose render has the finding.
func (s *suspect) file() string {
	if s.Finding.Item != nil {
		return s.Finding.Item.File.Path
	} else if fault := s.fault(); fault != nil {
		return fault.Template
	}
	return s.Finding.Place.File
}

// mayCount makes the tests that need no further render.
func (s *suspect) mayCount() bool {
	f := s.Finding
	if f.Unknown || s.evaluator.StaysNote(f) && !f.AlsoLatent {
		return false
	}
	if fault := s.fault(); fault != nil {
		return !fault.Kind.Deliberate()
	}
	return !f.DeclaredOnly || f.Absence != ""
}

// comesWithAnotherSwitch reports whether an object that only the settings ask for is there once everything is on.
func (s *suspect) comesWithAnotherSwitch() bool {
	if !s.Finding.DeclaredOnly || s.Finding.Absence == "" || s.variant.allOn || s.isInBase() {
		return false
	}
	all := s.everythingOn.keep(func(_ int, other setting) bool { return other.Value == true && !s.variant.sets(other.Path) })
	return s.resultOf(s.variant.with(all)).Find(s.Finding.Identity) == nil
}

// isInBase reports whether the declared values write the field that the finding is about.
func (s *suspect) isInBase() bool {
	item := s.Finding.Item
	if item == nil {
		return false
	}
	for _, other := range s.base.Cluster.OfKind(item.Kind) {
		if other.File.Name == item.File.Name && other.Get(s.Finding.FieldPath()...).Set() {
			return true
		}
	}
	return false
}

// resultOf evaluates a variant as far as the finding needs.
func (s *suspect) resultOf(v Variant) *evaluate.Result {
	if s.Finding.Step > 0 || s.Finding.Whole {
		return s.evaluate(s.caseOf(v))
	}
	return s.evaluate(s.caseWithin(v, s.Result.Steps[0], s.within...))
}

// reproduces reports whether a variant gives the finding, and if so keeps its result.
func (s *suspect) reproduces(v Variant) bool { return s.isShownBy(s.resultOf(v)) }

func (s *suspect) isShownBy(r *evaluate.Result) bool {
	found := r.Find(s.Finding.Identity)
	if found == nil {
		if at := slices.IndexFunc(r.Findings, s.isRenamed); at >= 0 {
			found = &r.Findings[at]
		}
	}
	if found == nil || found.Severity != s.Finding.Severity || !slices.Equal(withoutIndices(found.FieldPath()), withoutIndices(s.Finding.FieldPath())) {
		return false
	}
	s.Result, s.Finding = r, *found
	return true
}

// isRenamed reports whether a finding is the same but for a name that a tried value has given.
func (s *suspect) isRenamed(f evaluate.Finding) bool {
	own, other := s.Finding.Identity, f.Identity
	hasTriedName := func(tried setting) bool { return namesPartOf(own.Key+" "+own.Name, tried.Assignment) }
	return !f.Unknown && own.Rule == other.Rule && own.Template == other.Template && own.Kind == other.Kind && own.Kind != "" &&
		slices.Equal(s.Finding.Path, f.Path) && slices.ContainsFunc(s.variant.settings, hasTriedName)
}

func withoutIndices(path model.Path) model.Path { return slices.DeleteFunc(path, model.IsIndex) }

// isCuredBy reports whether a variant renders the object, and lacks the finding or, if wholly is set, any new one.
func (s *suspect) isCuredBy(v Variant, wholly bool) bool {
	r := s.resultOf(v)
	// A template that gets further may go on to ask for something else.
	if faults := r.Steps[0].Faults; s.fault() != nil && len(faults) == 1 && faults[0].Kind == model.FaultRequired && faults[0].Location.Line > s.fault().Location.Line {
		return true
	}
	if item := s.Finding.Item; item != nil && !r.Failed() && len(r.Cluster.OfKind(item.Kind)) == 0 {
		return false
	}
	return !r.Failed() && !slices.ContainsFunc(r.Findings, func(f evaluate.Finding) bool {
		return !f.Unknown && (f.Identity == s.Finding.Identity || wholly && f.Severity != model.Note && s.base.Find(f.Identity) == nil)
	})
}

// origin returns what wrote the line that the finding is about, as far as that is known.
func (s *suspect) origin() (origin emulator.Origin) {
	if item := s.Finding.Item; item != nil {
		origin, _ = s.evaluator.Locator.OriginOf(s.Result.Steps[item.RenderedAt].Rendered, item, s.Finding.FieldPath())
	}
	return origin
}

// files lists the templates that have a part in the finding.
func (s *suspect) files() []string {
	paths := []string{s.file()}
	for _, related := range s.Finding.Related {
		if item := s.Result.Cluster.Item(related.Object.ID); item != nil {
			paths = append(paths, item.File.Path)
		}
	}
	return paths
}

func (s *suspect) outputs() []*emulator.Output {
	return outputsOf(s.Result.Steps[s.Finding.Step], s.files()...)
}

// hasOwnSchema reports whether the object can be validated without rendering another template for its CRD.
func (s *suspect) hasOwnSchema() bool {
	item := s.Finding.Item
	return !slices.ContainsFunc(s.Result.Cluster.CRDs(item.Key().Group, item.Kind), func(crd *timeline.Item) bool { return crd.Phase == timeline.PhaseRegular })
}
