package evaluate

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addFollowUps adds the upgrades that nobody has declared.
func (e *Evaluator) addFollowUps(r *rendering, engine renderer) error {
	c := r.source
	if !c.Concurrent && r.Failed() {
		return nil
	} else if !c.Concurrent {
		return e.addFollowUp(r, len(r.Steps)-1, engine)
	}
	for i, step := range r.Steps {
		if step.Release.Change == "" && step.Rendered != nil && len(step.Faults) == 0 && step.mayFailLater() {
			if err := e.addFollowUp(r, i, engine); err != nil {
				return err
			}
		}
	}
	return nil
}

// mayFailLater is a quick test for what can go wrong when a deployer applies a release again. Most have none of it.
func (s *Step) mayFailLater() bool {
	return s.Rendered.DependsOnHistory(s.Rendered.Request.CustomAPIs) || slices.ContainsFunc(s.Files, func(file timeline.File) bool {
		return slices.ContainsFunc(file.Documents, func(document manifest.Document) bool {
			return document.Hook != nil || slices.ContainsFunc(document.Objects, analyze.MayBeChangedByOthers)
		})
	})
}

// addFollowUp adds an upgrade with the same values, and a lone chart's next version where that could matter.
func (e *Evaluator) addFollowUp(r *rendering, index int, engine renderer) (err error) {
	c, install := r.source, r.Steps[index]
	step := &Step{Step: timeline.Step{Release: install.Release}, Source: install.Source, follows: index, unknown: install.unknown, assumedAPIs: install.assumedAPIs, derived: &derived{}}
	if method := step.Release.UpgradeMethod; method != nil {
		step.Release.Method = *method
	}
	step.Release.Digest, step.Upgrade = "", true
	prepared, apis := install.Rendered.Prepared, install.Rendered.Request.CustomAPIs
	// Among other releases, to list the APIs anew would cost more than all else.
	if !c.Concurrent {
		apis = e.customAPIs(r, step)
	}
	if install.Rendered.DependsOnHistory(apis) {
		if err := e.renderStep(r, step, prepared, engine); err != nil {
			return err
		}
	} else {
		step.Rendered = install.Rendered
		step.Files, step.CRDs, step.Values, step.Partial = install.Files, install.CRDs, install.Values, install.Partial
	}
	if c.IsThorough && len(step.Faults) == 0 {
		if step.Redrawn, err = e.renderReinstall(r, install, engine); err != nil {
			return err
		}
	}
	if c.Concurrent {
		r.Steps = append(r.Steps, step)
		return nil
	}
	request := e.requestFor(r, step)
	r.Steps = append(r.Steps, step)
	request.NextVersion, request.Seed, request.Only = true, nextVersionSeed, filesWithImmutableVersion(c, step)
	if len(request.Only) == 0 || len(step.Faults) > 0 {
		return nil
	}
	for _, output := range step.Rendered.Outputs {
		request.Only[output.Name] = request.Only[output.Name] || output.Writes
	}
	if step.nextVersion, err = engine(prepared, request); err != nil {
		return err
	}
	r.noted |= step.nextVersion.Noted
	step.Next = e.parseFiles(r, step.nextVersion)
	return nil
}

// These differ from the seeds of the install and of the upgrade.
const (
	nextVersionSeed = 2
	reinstallSeed   = 3
)

// renderReinstall renders again, as a reinstall would, each file that keeps a random value only by looking it up. It does so
// only if a volume could outlast the release.
func (e *Evaluator) renderReinstall(r *rendering, install *Step, engine renderer) ([]timeline.File, error) {
	request := install.Rendered.Request
	request.Seed, request.Lookup, request.Only = reinstallSeed, nil, map[string]bool{}
	hasVolume, hasSecret := false, false
	for _, file := range install.Files {
		for _, document := range file.Documents {
			for _, o := range document.Objects {
				hasVolume = hasVolume || o.Is("PersistentVolumeClaim") || o.Workload != nil && len(o.Workload.ClaimTemplates) > 0
				if file.Random && o.Is("Secret") && (file.LooksUp || document.Hook != nil) {
					request.Only[file.Name], hasSecret = true, true
				}
			}
		}
	}
	if !hasVolume || !hasSecret || install.Release.Deployer != model.Helm {
		return nil, nil
	}
	for _, output := range install.Rendered.Outputs {
		request.Only[output.Name] = request.Only[output.Name] || output.Writes
	}
	rendered, err := engine(install.Rendered.Prepared, request)
	if err != nil {
		return nil, err
	}
	return e.parseFiles(r, rendered), nil
}

// filesWithImmutableVersion names the files in whose immutable fields the next version could differ.
func filesWithImmutableVersion(c *Case, step *Step) map[string]bool {
	names := map[string]bool{}
	for _, file := range step.Files {
		for _, document := range file.Documents {
			for _, object := range document.Objects {
				if document.Hook == nil && analyze.MayHaveImmutableVersion(object) && (c.SkipsNextVersion == nil || !c.SkipsNextVersion(file.Name, object)) {
					names[file.Name] = true
				}
			}
		}
	}
	return names
}

// HasImmutablesOf reports whether a result's install has an object in the same file, with the same immutable fields.
// What the chart's next version does to those is then known already.
func (r *Result) HasImmutablesOf(file string, object *manifest.Object) bool {
	files := r.Steps[0].Files
	at, found := slices.BinarySearchFunc(files, file, func(f timeline.File, name string) int { return strings.Compare(f.Name, name) })
	return found && slices.ContainsFunc(files[at].Documents, func(document manifest.Document) bool {
		return slices.ContainsFunc(document.Objects, func(other *manifest.Object) bool {
			return other.Kind == object.Kind && other.Name == object.Name && !apiserver.MayRefuseUpdate(other, object)
		})
	})
}
