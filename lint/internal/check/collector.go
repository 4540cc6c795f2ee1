package check

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/explore"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// collector merges the findings of all cases, so that one cause is one finding.
type collector struct {
	// findings are in the order in which they were first seen.
	findings   []*merged
	byIdentity map[model.Identity]*merged
	// ranks holds the rank of the gravest severity for each identity, whatever the object's name.
	ranks map[model.Identity]int
	// unseen holds the findings that may be due to what was not seen. They hide no other.
	unseen []*merged
	// rejected holds the findings of tried values that exploring does not hold against the chart. They hide no other.
	rejected []*merged
}

// merged is a finding with the first result that shows it at its gravest.
type merged struct {
	evaluate.Finding
	result *evaluate.Result
	// partial, if set, shows it with fewer files.
	partial   *evaluate.Result
	latent    bool
	valueSets []string
	// kubes are the Kubernetes versions that show it, from the newest.
	kubes []kube.Version
	// excuse, if set, has it dropped or lowered, whatever its rule says. excuseDetail may say why that applies.
	excuse       model.Excuse
	excuseDetail string
	// isFurther is set if another finding has its identity, so that its reproducer must tell them apart.
	isFurther bool
	// asked is the condition under which the base of a change was asked for it.
	asked *model.When
	// longestName is set if it needs a release name that is longer than that.
	longestName int
	// neededKeys are set if giving those a value does away with it.
	neededKeys []string
	// preface says what else it needs, and goes before its message.
	preface string
	// others are further objects with the same cause.
	others []evaluate.Finding
	// helmRanges is set for a finding that compares Helm versions, and so is not looked for under each.
	helmRanges []string
}

func excuseIf(applies bool, excuse model.Excuse) model.Excuse {
	if applies {
		return excuse
	}
	return ""
}

func (c *collector) index(m *merged) {
	if c.byIdentity == nil {
		c.byIdentity, c.ranks = map[model.Identity]*merged{}, map[model.Identity]int{}
	}
	nameless := m.Identity.WithoutName()
	c.ranks[nameless] = max(c.ranks[nameless], m.Severity.Rank())
	c.byIdentity[m.Identity] = m
}

// addDeclared enters a finding of a declared case.
func (c *collector) addDeclared(r *evaluate.Result, f evaluate.Finding) *merged {
	m := c.byIdentity[f.Identity]
	if m == nil {
		m = &merged{Finding: f, result: r}
		c.findings = append(c.findings, m)
	}
	// Helm's own engine can confirm only what a current version shows.
	showsItBetter := r.Helm.Current() && !m.result.Helm.Current() || r.Helm.Current() == m.result.Helm.Current() && m.Future && !f.Future
	if graver := f.Severity.Rank() - m.Severity.Rank(); graver > 0 || graver == 0 && showsItBetter {
		m.result, m.Finding = r, f
	}
	if !slices.Contains(m.valueSets, r.Case.ValueSet) {
		m.valueSets = append(m.valueSets, r.Case.ValueSet)
	}
	if !slices.Contains(m.kubes, r.Case.Kube) {
		m.kubes = append(m.kubes, r.Case.Kube)
	}
	c.index(m)
	return m
}

// addUnseen enters a finding of a declared case that may be due to what was not seen.
func (c *collector) addUnseen(r *evaluate.Result, f evaluate.Finding) {
	if !slices.ContainsFunc(c.unseen, func(m *merged) bool { return m.Identity == f.Identity }) {
		c.unseen = append(c.unseen, &merged{Finding: f, result: r, valueSets: []string{r.Case.ValueSet}, excuse: model.UnseenInput})
	}
}

// isNew reports whether exploring has found something that is not known at this severity yet.
func (c *collector) isNew(f evaluate.Finding) bool {
	m, rank := c.byIdentity[f.Identity], c.ranks[f.Identity.WithoutName()]
	if m == nil {
		return rank == 0
	}
	return m.latent && rank < f.Severity.Rank()
}

// isAtAnotherLine reports whether a file fails to render in a new way, and not only under further values. All YAML
// faults of a file have one identity.
func (c *collector) isAtAnotherLine(r *evaluate.Result, f evaluate.Finding) bool {
	const sameBlock = 3
	return f.Item == nil && r.Failed() && c.byIdentity[f.Identity] != nil && !slices.ContainsFunc(c.findings, func(m *merged) bool {
		tried := m.result.Case.Last().Assignments
		isNear := max(m.Place.Line-f.Place.Line, f.Place.Line-m.Place.Line) <= sameBlock
		return m.Identity == f.Identity && (!m.latent || isNear || len(tried) > 0 && slices.ContainsFunc(r.Case.Last().Assignments, tried[len(tried)-1].Equal))
	})
}

// addLatent enters a finding of an explored case, in place of a milder one with the same identity.
func (c *collector) addLatent(latent explore.Latent) *merged {
	r, f := latent.Result, latent.Finding
	m := c.byIdentity[f.Identity]
	if m == nil || c.isAtAnotherLine(r, f) {
		isFurther := m != nil
		m = newLatent(r, f)
		m.isFurther = isFurther
		c.findings = append(c.findings, m)
	}
	m.result, m.partial, m.Finding, m.excuse = r, latent.Partial, f, excuseIf(latent.IsMinor, model.UnusualInput)
	c.index(m)
	return m
}

// addRejected enters a finding of an explored case that is only listed as dropped.
func (c *collector) addRejected(rejection explore.Rejection) {
	m := newLatent(rejection.Result, rejection.Finding)
	m.excuse, m.excuseDetail = rejection.Excuse, rejection.Detail
	c.rejected = append(c.rejected, m)
}

// newLatent returns a finding that only one explored case has shown.
func newLatent(r *evaluate.Result, f evaluate.Finding) *merged {
	return &merged{Finding: f, result: r, latent: true, valueSets: []string{r.Case.ValueSet}, kubes: []kube.Version{r.Case.Kube}}
}

// addForLongName enters the finding of a long release name. It hides no finding that values bring about.
func (c *collector) addForLongName(latent explore.Latent, others []evaluate.Finding) {
	m := newLatent(latent.Result, latent.Finding)
	m.excuse, m.longestName = excuseIf(latent.IsMinor, model.UnusualInput), latent.LongestName
	m.others = slices.DeleteFunc(others, func(other evaluate.Finding) bool { return other.Object == latent.Finding.Object })
	c.findings = append(c.findings, m)
}

// addRelated enters a finding as another object of one that has the same cause. It never gets a finding of its own.
func (c *collector) addRelated(first *merged, f evaluate.Finding) {
	if first.Object != f.Object {
		first.others = append(first.others, f)
	}
	c.index(&merged{Finding: f})
}

// supersedes reports whether a note from reading a template is about what a graver finding shows: its line or the next
// few, or a key that it sets to break that file.
func (c *collector) supersedes(note *merged) bool {
	const sameBlock = 2
	return note.Severity == model.Note && note.Item == nil && note.helmRanges == nil && note.Place.Line > 0 && slices.ContainsFunc(c.findings, func(m *merged) bool {
		if m.Severity == model.Note || m.Place == note.Place {
			return m.Severity != model.Note
		}
		isNear := m.Item == nil && m.Place.File == note.Place.File && max(m.Place.Line-note.Place.Line, note.Place.Line-m.Place.Line) <= sameBlock
		key, _, _ := strings.Cut(note.Key, " ")
		key, _, _ = strings.Cut(key, ".*")
		isInFile := m.Place.File == note.Place.File || m.Item != nil && m.Item.File.Path == note.Place.File
		// Only an error of YAML may be reported some lines from its cause.
		isNear = isNear && (m.Place.Line == note.Place.Line || slices.ContainsFunc(m.result.Steps[m.Step].Faults, func(f render.Fault) bool { return f.Kind == model.FaultYAML }))
		return isNear && m.result.Failed() || isInFile && slices.ContainsFunc(m.result.Case.Last().Assignments, func(a values.Assignment) bool { return a.Path.Key() == key })
	})
}
