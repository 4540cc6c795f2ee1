package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/conceal"
	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/mend"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
	"github.com/chartguard/chartguard/lint/internal/triage"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// report words the collected findings, once Helm's own engine has confirmed them.
// base is the result from which exploring started.
func report(s *session, base *evaluate.Result) error {
	concealer := conceal.New(s.Evaluator, base, len(s.job.Policies) > 0)
	mender := mend.New(s.Evaluator, s.files, s.job.Limits, s.witnesses)
	for _, m := range slices.Concat(s.found.findings, s.found.unseen, s.found.rejected) {
		if err := s.confirm(m); err != nil {
			return err
		}
		isDropped := triage.Drops(m.excuse)
		if isDropped && !s.job.KeepsDropped {
			continue
		}
		// Of the base's findings only the identities and the grades are compared, and none is shown.
		if s.job.Revision != nil {
			if err := m.gradeInBase(mender); err != nil {
				return err
			}
			s.result.Findings = append(s.result.Findings, describe(&s.Locator, m))
			continue
		}
		mended, err := m.mend(mender, !isDropped && (s.job.RepairsAll || m.deservesFullSearch()))
		if err != nil {
			return err
		}
		sourced, err := describeWithoutSecrets(&s.Locator, concealer, *m)
		if err != nil {
			return err
		}
		finding := &sourced.Finding
		// No Helm version has a part in what a deployer applies as it is.
		release := m.result.Steps[m.Step].Release
		if finding.When.Helm = m.helmRanges; release.IsPlain() && release.Tool != "" {
			finding.When.Helm = nil
		} else if m.helmRanges == nil && !isDropped && s.job.OnlyTemplate == "" {
			if finding.When.Helm, finding.Causes, err = s.versionsWith(m); err != nil {
				return err
			}
		}
		finding.When.Clusters = s.clusters()
		if m.latent {
			finding.When.ValuesFiles = s.filesOfValueSet(m.result.Case)
		}
		if s.severalKubes {
			for _, version := range slices.Backward(m.kubes) {
				finding.When.Kube = append(finding.When.Kube, version.Short())
			}
		}
		finding.Repair, finding.Fix, sourced.Blamed = mended.Repair, cmp.Or(mended.Advice, finding.Fix), mended.Blamed
		if err := concealer.Places(&sourced, m.result, m.Finding); err != nil {
			return err
		}
		addSpans(&sourced, m)
		s.result.Findings = append(s.result.Findings, sourced)
	}
	return nil
}

// filesOfValueSet lists the files that make the value set of a lone chart's case. It returns none if the set has flags
// too, which may be secret, or a file that cannot be read again.
func (s *session) filesOfValueSet(c *evaluate.Case) (paths []string) {
	sets := valueSets(s.job.ValueSets, c.Last().Loaded.CIValues)
	at := slices.IndexFunc(sets, func(set model.ValueSet) bool { return set.Name == c.ValueSet })
	if at < 0 {
		return nil
	}
	given := sets[at].Values
	for _, file := range given.Files {
		paths = append(paths, file.Path)
	}
	isOnDisk := !slices.Contains(paths, model.StdinName) && (len(s.job.ValueSets) > 0 || s.files.IsFolder(c.Last().Chart))
	if !isOnDisk || len(slices.Concat(given.Set, given.SetString, given.SetJSON, given.SetFile, given.SetLiteral)) > 0 {
		return nil
	}
	return paths
}

// gradeInBase takes the excuse from a finding of the base that a slip explains, as mending does for one of today.
// No repair can be placed in the base's files, so it asks for none.
func (m *merged) gradeInBase(mender *mend.Mender) error {
	if m.excuse != model.WantsValues {
		return nil
	}
	outcome, err := mender.Mend(m.result, m.Finding)
	if outcome.IsSlip {
		m.excuse = ""
	}
	return err
}

// describeWithoutSecrets is describe for a finding that is shown.
func describeWithoutSecrets(locator *locate.Locator, concealer *conceal.Concealer, m merged) (sourced model.Sourced, err error) {
	if m.Finding, err = concealer.Finding(m.result, m.Finding); err != nil {
		return sourced, err
	}
	sourced = describe(locator, &m)
	if when := &sourced.Finding.When; m.latent {
		when.Set, when.SetJSON = concealer.Reproducer(m.result.Steps[m.Step].Source.Assignments)
	}
	return sourced, nil
}

// describe gives a finding its places in the templates and in the values.
func describe(locator *locate.Locator, m *merged) model.Sourced {
	step := m.result.Steps[m.Step]
	finding := model.Finding{
		Rule: m.Rule, Severity: m.Severity, Latent: m.latent, Message: m.preface + m.Message, Fix: m.Fix, Symptom: *m.Symptom,
		Assumes: slices.Clone(m.Assumes), Steps: slices.Clone(m.Steps), Chart: step.Source.Label(), Release: step.Release.Name,
		Location: model.Location{File: cmp.Or(m.Place.File, step.Source.Label()), Line: m.Place.Line},
		When:     model.When{ValueSets: m.valueSets},
	}
	if step.Release.IsPlain() {
		finding.Chart, finding.Release, finding.When.ValueSets = m.Identity.Chart, "", nil
	}
	if m.latent {
		finding.When.Set, finding.When.SetJSON = values.Arguments(step.Source.Assignments)
		finding.When.APIVersions = m.result.Case.APIVersions
	}
	if m.asked != nil {
		finding.When.Set, finding.When.SetJSON = m.asked.Set, m.asked.SetJSON
	}
	if m.longestName > 0 {
		finding.When.ReleaseName = step.Release.Name
		finding.Message = fmt.Sprintf("release names work up to %d characters; with a longer one, %s", m.longestName, m.Message)
	}
	template, key := finding.Location.File, model.Path(nil)
	if m.Value != "" {
		key = model.ParseKey(m.Value)
	}
	if m.Item != nil {
		var behind model.Path
		step = m.result.Steps[m.Item.RenderedAt]
		template, finding.Object = m.Item.File.Path, objectOf(m.Item)
		if finding.Location, behind = locator.Field(step.Rendered, m.Item, m.FieldPath()); key == nil {
			key = behind
		}
		if key == nil && step.Release.Tool != "" && step.Rendered != nil {
			key = locate.GivenAs(step.Rendered.Prepared, m.FieldPath(), m.Item.Get(m.FieldPath()...).Value)
		}
		if m.Knob != "" {
			if read := locate.KeyMatching(step.Rendered, m.Item.File, m.Knob); read != "" {
				finding.Fix += " The chart sets that under " + read + "."
			}
		}
	}
	if key != nil && step.Rendered != nil {
		finding.Value = locator.Value(step.Rendered.Prepared, key)
	}
	relate := func(item *timeline.Item, path model.Path, note string) {
		location := model.Location{File: item.File.Path}
		if item.Phase != timeline.PhaseExisting {
			location, _ = locator.Field(m.result.Steps[item.RenderedAt].Rendered, item, path)
		} else if isPlain := item.File.Name == item.File.Path; isPlain && !strings.Contains(item.File.Path, "/templates/") {
			location, _ = locator.Field(nil, item, path)
		}
		finding.Related = append(finding.Related, model.Related{Object: objectOf(item), Location: location, Note: note})
	}
	for _, related := range m.Related {
		if item := m.result.Cluster.Item(related.Object.ID); item != nil {
			relate(item, model.Path{"kind"}, related.Note)
		}
	}
	for _, other := range m.others {
		relate(other.Item, other.FieldPath(), triage.SameFault)
	}
	sourced := model.Sourced{
		Finding: finding, Template: template, Identity: m.Identity, FullIdentity: m.result.FullIdentity(m.Finding),
		IsFurther: m.isFurther, IsFuture: m.Future, DeclaredIn: m.result.Steps[m.Step].Release.At.File, Traits: m.Traits, Excuse: m.excuse, ExcuseDetail: m.excuseDetail,
	}
	// What an upgrade deletes was rendered before the change, which is not where to mend it.
	if own := m.result.Steps[m.Step]; own.Release.Is(&step.Release) {
		step = own
	}
	if sourced.Editable = editable(step, m, finding); sourced.Editable.File != "" && m.Item != nil && finding.Location == sourced.Editable {
		// A post-renderer has written the field.
		sourced.Finding.Location = model.Location{File: template}
	}
	if m.isFurther {
		sourced.Identity.Key += " " + triage.Reproducer(finding)
	}
	sourced.Finding.Fingerprint = sourced.Identity.Fingerprint()
	return sourced
}

func objectOf(item *timeline.Item) model.Object {
	return model.Object{Kind: item.Kind, Namespace: item.Namespace, Name: item.Name}
}
