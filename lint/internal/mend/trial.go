package mend

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/repair"
	"github.com/chartguard/chartguard/lint/internal/review"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/values"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// trial is a case with the edits of a proposal made.
type trial struct {
	repair.Proposal
	after *evaluate.Result
	// continuesText holds the answers of the method of that name, by template.
	continuesText map[string]bool
}

type trialKey struct {
	of    *evaluate.Case
	helm  helmver.Version
	edits string
}

// try returns nil if the edited case does not load, or plainly still has the finding, or the job's trials are spent.
func (s *search) try(proposal repair.Proposal) (*trial, error) {
	key := trialKey{s.before.Case, s.before.Helm, ""}
	for _, edit := range proposal.Edits {
		key.edits += fmt.Sprintf("%p %d %d %q", edit.Source, edit.Start, edit.End, edit.Text)
	}
	if known, isKnown := s.trials[key]; isKnown || len(s.trials) >= maxTrials {
		return known, nil
	}
	s.trials[key] = nil
	c := withEdits(s.before.Case, proposal.Edits, s.evaluator.Parser())
	if c == nil {
		return nil, nil
	}
	// Only another name can change which keys the templates read, and reading them all again is most of a trial.
	if s.finding.Item != nil || s.fault() != nil && proposal.Evidence != repair.NearName {
		c.Review = review.Templates
	}
	for i := range c.Releases {
		// A placeholder may stand in for the very key that is misspelt.
		c.Releases[i].Assignments = slices.DeleteFunc(slices.Clone(c.Releases[i].Assignments), func(a values.Assignment) bool {
			return a.Origin == values.Placeholder && proposal.Evidence == repair.NearName && (slices.Contains(a.Path, proposal.At.String()) || slices.Contains(a.Path, proposal.Edits[0].Text))
		})
	}
	isHopeless, err := s.isHopeless(c, proposal)
	var after *evaluate.Result
	if err == nil && !isHopeless {
		err = s.evaluator.SupplyPlaceholders(c, s.before.Helm)
	}
	if err == nil && !isHopeless {
		after, err = s.evaluator.Evaluate(c, s.before.Helm)
	}
	// An edit may well make a template run away.
	if _, isLimit := errors.AsType[*model.LimitError](err); isLimit || isHopeless {
		return nil, nil
	}
	s.trials[key] = &trial{proposal, after, map[string]bool{}}
	return s.trials[key], err
}

// isHopeless renders only the file that has the fault, which is enough to rule out most edits of its layout.
func (s *search) isHopeless(c *evaluate.Case, proposal repair.Proposal) (bool, error) {
	file := s.template()
	if proposal.Evidence == repair.NearName || file == "" || len(c.Releases) > 1 || s.step.Rendered == nil || len(s.step.Rendered.Outputs)+len(s.step.Rendered.Failed) == 0 {
		return false, nil
	}
	step, err := s.evaluator.FirstStep(c.Within(s.step, file), s.before.Helm)
	return err == nil && len(step.Faults) > 0, err
}

// template returns the path of the file whose render has the finding, or "".
func (s *search) template() string {
	if s.finding.Item != nil {
		return s.finding.Item.File.Path
	}
	if fault := s.fault(); fault != nil {
		return fault.Template
	}
	return ""
}

// passes reports whether the finding has gone, and no other has come.
func (s *search) passes(t *trial) bool {
	if still := t.after.Find(s.finding.Identity); still != nil && (still.Message == s.finding.Message || t.Evidence != repair.NearName || still.Place == s.finding.Place) {
		return false
	}
	if !s.before.Failed() && (renamesData(s.before, t.after) || t.IsNeutral && !haveSameObjects(s.before.Steps, t.after.Steps)) {
		return false
	}
	if _, isKnown := t.continuesText[s.template()]; !isKnown {
		t.continuesText[s.template()] = t.Evidence != repair.NearName && s.continuesText(t)
	}
	if t.continuesText[s.template()] {
		return false
	}
	known := map[model.Identity]bool{}
	for _, f := range s.before.Findings {
		known[f.Identity.WithoutName()] = true
	}
	return !slices.ContainsFunc(t.after.Findings, func(f evaluate.Finding) bool {
		matters := !f.Unknown && (f.Severity != model.Note || s.finding.Severity == model.Note)
		return matters && !known[f.Identity.WithoutName()] && !s.wasHidden(t, f)
	})
}

// continuesText reports whether an edited action now prints into the text of the field on the line before it. YAML takes
// that for one long text, which hides the fault and mends nothing.
func (s *search) continuesText(t *trial) bool {
	at := t.Edits[0].Resolved()
	for _, step := range t.after.Steps {
		for i := range step.Files {
			if file := &step.Files[i]; file.Path == s.template() && s.printsIntoText(step, file, emulator.Site{Path: at.File, Line: at.Line}) {
				return true
			}
		}
	}
	return false
}

func (s *search) printsIntoText(step *evaluate.Step, file *timeline.File, site emulator.Site) bool {
	for _, document := range file.Documents {
		for _, line := range yamlpos.ContinuedLines(document.Text) {
			if _, origin := s.evaluator.Locator.Line(step.Rendered, file, document.Offset+line); slices.Contains(origin.Writers, site) {
				_, above := s.evaluator.Locator.Line(step.Rendered, file, document.Offset+line-1)
				return !slices.Contains(above.Writers, site)
			}
		}
	}
	return false
}

// wasHidden reports whether a finding that comes with a trial may have been there before, behind the one that has gone.
func (s *search) wasHidden(t *trial, f evaluate.Finding) bool {
	// That a chart has dropped a key is not said of its defaults while it is said of the user's own values.
	if key := droppedKeyOf(t.after, f); key != "" && key == droppedKeyOf(s.before, s.finding) {
		return true
	}
	if !s.before.Failed() {
		// What the server refuses is not looked into.
		return s.finding.Traits.IsAboutShape && f.Item != nil && !f.Traits.IsAboutShape && t.Evidence == repair.NearName
	}
	step := t.after.Steps[f.Step]
	at := slices.IndexFunc(step.Faults, func(fault render.Fault) bool {
		return f.Item == nil && fault.Location.File == f.Place.File && fault.Location.Line == f.Place.Line
	})
	isOnEditedLine := slices.ContainsFunc(t.Edits, func(edit repair.Edit) bool {
		return edit.Source.Path == f.Place.File && edit.Resolved().Line == f.Place.Line
	})
	if t.Evidence == repair.NearName {
		return !isOnEditedLine
	}
	isInEditedFile := func(path string) bool {
		return path == s.template() || slices.ContainsFunc(t.Edits, func(edit repair.Edit) bool { return edit.Source.Path == path })
	}
	if at >= 0 {
		return !isInEditedFile(step.Faults[at].Template) && !isInEditedFile(f.Place.File)
	}
	isRefused := slices.ContainsFunc(t.after.Facts.Violations, func(v facts.Violation) bool { return v.Object.ID == f.Object.ID && slices.Equal(v.Path, f.FieldPath()) })
	return !isOnEditedLine && (f.Item == nil || !isRefused && !f.Traits.IsAboutShape || !s.isNearEdit(t, f))
}

// droppedKeyOf returns the key of a finding that says that a chart's new version no longer reads it, or "".
func droppedKeyOf(r *evaluate.Result, f evaluate.Finding) string {
	for _, setting := range r.Facts.Settings {
		if setting.Removed && f.Item == nil && setting.Place == f.Place {
			return setting.Key
		}
	}
	return ""
}

// isNearEdit reports whether an edited line has a part in the field of a finding, or in the lines around that.
func (s *search) isNearEdit(t *trial, f evaluate.Finding) bool {
	const linesAround = 2
	locator := &s.evaluator.Locator
	line := locator.RenderedLine(f.Item, f.FieldPath())
	for near := max(line-linesAround, 1); near <= line+linesAround; near++ {
		_, origin := locator.Line(t.after.Steps[f.Item.RenderedAt].Rendered, f.Item.File, near)
		for _, edit := range t.Edits {
			if at := edit.Resolved(); slices.ContainsFunc(origin.Writers, func(writer emulator.Site) bool {
				return writer.Path == at.File && max(writer.Line-at.Line, at.Line-writer.Line) <= linesAround
			}) {
				return true
			}
		}
	}
	return false
}

// weight is higher for a trial that leaves more wrong.
func (t *trial) weight() (weight int) {
	const ofFailure = 1000
	if t.after.Failed() {
		weight = ofFailure
	}
	for _, f := range t.after.Findings {
		if !f.Unknown && f.Severity != model.Note {
			weight++
		}
	}
	return weight
}

func (t *trial) hasObjectsOf(other *trial) bool {
	return haveSameObjects(t.after.Steps, other.after.Steps)
}

func haveSameObjects(one, other []*evaluate.Step) bool {
	return slices.EqualFunc(one, other, func(a, b *evaluate.Step) bool {
		return slices.EqualFunc(objectsOf(a), objectsOf(b), func(x, y *manifest.Object) bool { return x == y || reflect.DeepEqual(x.Body, y.Body) })
	})
}

func objectsOf(step *evaluate.Step) (objects []*manifest.Object) {
	for _, file := range step.Files {
		for _, document := range file.Documents {
			objects = append(objects, document.Objects...)
		}
	}
	return objects
}

// renamesData reports whether an object that holds data, or that claims are named after, loses its name. One whose
// name is invalid cannot be installed anywhere.
func renamesData(before, after *evaluate.Result) bool {
	namesIn := func(r *evaluate.Result) (names []string) {
		for _, item := range r.Cluster.Items() {
			if !slices.Contains(dataKinds, item.Kind) || len(validation.IsDNS1123Subdomain(item.Name)) > 0 {
				continue
			}
			names = append(names, item.Kind+"/"+item.Namespace+"/"+item.Name)
			for i := 0; item.Workload != nil && i < len(item.Workload.ClaimTemplates); i++ {
				if claim := item.Workload.ClaimTemplates[i]; claim != "" {
					names = append(names, item.Namespace+"/"+claim+"-"+item.Name)
				}
			}
		}
		return names
	}
	kept := namesIn(after)
	return slices.ContainsFunc(namesIn(before), func(name string) bool { return !slices.Contains(kept, name) })
}

var dataKinds = []string{"CustomResourceDefinition", "Namespace", "PersistentVolume", "PersistentVolumeClaim", "StatefulSet"}

// isSafe reports whether a trial leaves all that has rendered as it was. No witness can show that for a mistake which
// some values let pass, or for an edit that converts values, so those are never safe.
func (s *search) isSafe(t *trial) (bool, error) {
	if t.Converts || !t.IsNeutral && !s.stopsRender {
		return false, nil
	}
	for _, witness := range slices.Concat([]*evaluate.Case{s.before.Case}, s.witnesses) {
		witness = witness.Clone()
		witness.FollowUp = false
		edited := withEdits(witness, t.Edits, s.evaluator.Parser())
		before, err := s.evaluator.Steps(witness, s.before.Helm)
		if err != nil || edited == nil {
			return false, err
		}
		if slices.ContainsFunc(before, hasFailed) {
			continue
		}
		after, err := s.evaluator.Steps(edited, s.before.Helm)
		if err != nil || slices.ContainsFunc(after, hasFailed) || !haveSameObjects(before, after) {
			return false, err
		}
	}
	return true, nil
}

func hasFailed(step *evaluate.Step) bool { return len(step.Faults) > 0 }
