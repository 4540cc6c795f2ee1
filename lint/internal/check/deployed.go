package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/evaluate"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/secret"
)

// clusters names the job's cluster as a finding does.
func (s *session) clusters() []string {
	if s.job.ClusterName == "" {
		return nil
	}
	return []string{s.job.ClusterName}
}

// reportFlaws enters the findings about a deployer's own files.
func (s *session) reportFlaws(flaws []model.Flaw) error {
	findings, err := s.JudgeFlaws(flaws)
	for _, f := range findings {
		s.result.Findings = append(s.result.Findings, model.Sourced{
			Finding: model.Finding{
				Rule: f.Rule, Severity: f.Severity, Message: secret.InMessage(f.Message), Fix: f.Fix, Symptom: secret.InMessage(*f.Symptom), Assumes: f.Assumes, Steps: f.Steps,
				Chart: f.Identity.Chart, Location: model.Location{File: f.Place.File, Line: f.Place.Line},
				When: model.When{Clusters: s.clusters()}, Fingerprint: f.Identity.Fingerprint(),
			},
			Template: f.Place.File, DeclaredIn: f.Place.File, Identity: f.Identity, FullIdentity: f.Identity, Traits: f.Traits,
		})
	}
	return err
}

// editable returns the line at which whoever deploys a release can mend a finding: that of their values or their
// patch or else, unless the template is theirs too and at fault by itself, that of the release.
func editable(step *evaluate.Step, m *merged, finding model.Finding) model.Location {
	release := step.Source
	if release.Tool == "" || release.IsPlain() {
		return model.Location{}
	}
	isTheirs := func(at model.Location) bool {
		return at.File != "" && (slices.Contains(slices.Collect(maps.Values(release.Values.SetAt)), at) ||
			slices.ContainsFunc(slices.Concat(release.Values.Files, release.PostRenderers), func(file model.File) bool { return slices.Contains(file.Paths(), at.File) }))
	}
	isInChart := strings.HasPrefix(finding.Location.File, release.Chart+"/") && (release.Loaded.Chart == nil || !release.Loaded.IsForeignFile(finding.Location.File))
	switch {
	case isTheirs(finding.Location):
		return finding.Location
	case len(m.result.StepsBehind(m.Finding)) > 1 && m.ChartWide, release.IsReplaced:
		// It is about the order of releases, or about their names.
		return release.At
	case isTheirs(finding.Value.Location):
		return finding.Value.Location
	case release.IsForeign || !isInChart && release.Chart != "." || strings.Contains(finding.Location.File, ".tgz/"):
		return release.At
	}
	return model.Location{}
}

// versionsWith returns the Helm versions under which a finding holds, and what sets them apart. A deployer brings its
// own Helm, so there it tries other versions only if the declared ones differ, and only on the releases with a part in it.
// It spares itself the other versions too for a finding that is not worth the time.
func (s *session) versionsWith(m *merged) (ranges []string, causes []model.Cause, err error) {
	whole := m.result.Case
	if !whole.Concurrent && (m.deservesFullSearch() || len(s.helms) < 2 || m.Item == nil) {
		return s.allVersionsWith(m)
	}
	results, err := s.evaluateAll(whole)
	results = slices.DeleteFunc(results, func(r *evaluate.Result) bool {
		found := r.Find(m.Identity)
		return found == nil || found.Severity != m.Severity
	})
	versionsDiffer := err == nil && len(results) < len(s.helms)
	if versionsDiffer && !whole.Concurrent {
		return s.allVersionsWith(m)
	}
	if versionsDiffer && m.Severity != model.Note {
		narrow := *m
		if narrow.result, err = s.Evaluate(whole.Narrow(m.result.StepsBehind(m.Finding)), m.result.Helm); err != nil {
			return nil, nil, err
		}
		if found := narrow.result.Find(m.Identity); found != nil && found.Severity == m.Severity {
			return s.allVersionsWith(&narrow)
		}
	}
	return helmver.Ranges(func(helm helmver.Version) bool {
		return slices.ContainsFunc(results, func(r *evaluate.Result) bool { return r.Helm == helm })
	}), nil, err
}
