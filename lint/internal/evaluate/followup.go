package evaluate

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addFollowUp adds an upgrade with the same values, and the chart's next version where that could matter.
func (e *Evaluator) addFollowUp(c *Case, r *rendering, engine renderer) (err error) {
	install := r.Steps[len(r.Steps)-1]
	step := &Step{Step: timeline.Step{Release: install.Release}, Source: install.Source, unknown: install.unknown, derived: &derived{}}
	prepared, request := install.Rendered.Prepared, e.requestFor(r, step)
	if install.Rendered.DependsOnHistory(request.CustomAPIs) {
		if err := e.renderStep(r, step, prepared, engine); err != nil {
			return err
		}
	} else {
		step.Rendered, step.Unrendered = install.Rendered, install.Unrendered
		step.Files, step.CRDs, step.Values, step.Partial = install.Files, install.CRDs, install.Values, install.Partial
	}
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

// nextVersionSeed differs from those of the install and of the upgrade.
const nextVersionSeed = 2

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
