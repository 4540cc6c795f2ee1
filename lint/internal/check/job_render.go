package check

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/analyze"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/locate"
	"github.com/chartguard/chartguard/lint/internal/matrix"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// rendering is the steps of a scenario as one Helm renders them. It holds for all releases that agree on noted.
type rendering struct {
	helm  helmver.Version
	noted helmver.Traits
	steps []*renderedStep
	// secrets is set once a finding needs it.
	secrets *locate.Secrets
}

// renderedStep is one install or upgrade.
type renderedStep struct {
	timeline.Step
	deployment *deployment
	// rendered is nil for plain manifests and for a chart that does not load. next is the chart's next version.
	rendered, next *render.Rendered
	// faults keep the step from being applied, and wanted has those too that placeholders have excused.
	faults, wanted []render.Fault
	// settings are the problems of its values, once they have been reviewed.
	settings []facts.ValueProblem
	// oversized has a fault if Helm could not store the release, once it has been weighed.
	oversized []render.Fault
}

func (r *rendering) failed() bool {
	return slices.ContainsFunc(r.steps, func(step *renderedStep) bool { return len(step.faults) > 0 })
}

// renders holds each step's render, which may be nil.
func (r *rendering) renders() []*render.Rendered {
	renders := make([]*render.Rendered, len(r.steps))
	for i, step := range r.steps {
		renders[i] = step.rendered
	}
	return renders
}

// render returns a scenario's steps for a release, from an earlier release's if those hold.
func (c *checker) render(s *scenario, helm helmver.Version) (*rendering, error) {
	verified := c.distrusted[helm.Major] && helm.Current()
	for _, known := range s.renderings {
		if helm.Agrees(known.helm, known.noted) && (!verified || known.helm.Traits == helm.Traits) {
			return known, nil
		}
	}
	engine := c.emulate
	if verified {
		engine = c.emulateAndVerify
	}
	r, err := c.renderSteps(s, helm, engine)
	if err == nil {
		s.renderings = append(s.renderings, r)
	}
	return r, err
}

// renderer is a way to render a prepared chart.
type renderer func(*render.Prepared, render.Request) (*render.Rendered, error)

func (c *checker) emulate(prepared *render.Prepared, request render.Request) (*render.Rendered, error) {
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	c.renders.Add(1)
	return prepared.Render(request, render.Emulate)
}

func (c *checker) renderSteps(s *scenario, helm helmver.Version, engine renderer) (*rendering, error) {
	r := &rendering{helm: helm}
	for i := range s.deployments {
		d := &s.deployments[i]
		step := &renderedStep{Step: timeline.Step{Release: d.Release, Declared: true}, deployment: d}
		switch {
		case d.Deployer == model.Kubectl:
			step.Files = c.parseManifests(d.Manifests)
			c.addYAMLFaults(step)
		case d.chart.fault != nil:
			step.faults = []render.Fault{*d.chart.fault}
		default:
			c.at(d.label())
			prepared := d.chart.Prepare(d.overrides.With(matrix.Arguments(d.settings)...), helm)
			step.wanted = prepared.Faults
			if d.lenient {
				prepared.Faults = slices.DeleteFunc(slices.Clone(prepared.Faults), func(f render.Fault) bool { return matrix.Excuses(d.settings, f) })
			}
			if err := c.renderStep(r, step, prepared, engine); err != nil {
				return nil, err
			}
		}
		r.steps = append(r.steps, step)
	}
	if s.followUp && !r.failed() {
		return r, c.addFollowUp(s, r, engine)
	}
	return r, nil
}

func (c *checker) parseManifests(file model.File) []timeline.File {
	documents, _ := c.parser.Parse(string(file.Data), helmver.Newest(4))
	return []timeline.File{{Name: file.Path, Path: file.Path, Documents: documents}}
}

// requestFor makes the request for a step that follows those of r.
func (c *checker) requestFor(r *rendering, step *renderedStep) render.Request {
	request := render.Request{Helm: r.helm, Name: step.Release.Name, Namespace: step.Release.Namespace, Revision: 1, Cluster: c.cluster, At: c.at}
	var earlier []*timeline.Step
	for _, before := range r.steps {
		earlier = append(earlier, &before.Step)
		if before.Release.Name == request.Name && before.Release.Namespace == request.Namespace && len(before.faults) == 0 {
			step.Upgrade = true
			request.Revision++
		}
	}
	// Argo CD runs `helm template`, which knows of no cluster and no history.
	if step.Release.Deployer == model.ArgoCD {
		request.Revision = 1
		return request
	}
	if request.IsUpgrade = step.Upgrade; len(earlier) > 0 {
		request.Lookup = func(q emulator.Query) map[string]any {
			return timeline.Lookup(earlier, q.APIVersion, q.Kind, q.Namespace, q.Name)
		}
	}
	return request
}

func (c *checker) renderStep(r *rendering, step *renderedStep, prepared *render.Prepared, engine renderer) (err error) {
	if step.rendered, err = engine(prepared, c.requestFor(r, step)); err != nil {
		return err
	}
	r.noted |= step.rendered.Noted
	step.faults, step.wanted = step.rendered.Faults, slices.Concat(step.wanted, step.rendered.Faults)
	step.Files, step.Values = c.parseFiles(r, step.rendered), prepared.Values
	step.Partial = len(step.rendered.Skipped) > 0 || len(prepared.Chart.Unvendored()) > 0
	for _, file := range step.rendered.CRDs {
		step.CRDs = append(step.CRDs, timeline.File{Name: file.Name, Path: file.Path, Documents: c.parser.Outline(file.Text)})
	}
	c.addYAMLFaults(step)
	return nil
}

func (c *checker) parseFiles(r *rendering, rendered *render.Rendered) []timeline.File {
	files := make([]timeline.File, len(rendered.Files))
	for i, file := range rendered.Files {
		documents, noted := c.parser.Parse(file.Text, r.helm)
		files[i] = timeline.File{Name: file.Name, Path: file.Path, Documents: documents}
		r.noted |= noted
	}
	return files
}

func (c *checker) addYAMLFaults(step *renderedStep) {
	for _, files := range [][]timeline.File{step.CRDs, step.Files} {
		for i, file := range files {
			for _, document := range file.Documents {
				if document.Fault == "" {
					continue
				}
				location := model.Location{File: file.Path}
				if document.FaultLine > 0 {
					location, _ = c.locator.Line(step.rendered, &files[i], document.Offset+document.FaultLine)
				}
				step.faults = append(slices.Clip(step.faults), render.Fault{
					Kind: model.FaultYAML, Location: location, Template: file.Path, Cause: document.Fault,
					Symptom: "YAML parse error on " + file.Name + ": " + document.Fault,
				})
			}
		}
	}
}

// addFollowUp adds an upgrade with the same values, and the chart's next version where that could matter.
func (c *checker) addFollowUp(s *scenario, r *rendering, engine renderer) (err error) {
	install := r.steps[len(r.steps)-1]
	step := &renderedStep{Step: timeline.Step{Release: install.Release}, deployment: install.deployment}
	prepared, request := install.rendered.Prepared, c.requestFor(r, step)
	if install.rendered.DependsOnHistory() {
		if err := c.renderStep(r, step, prepared, engine); err != nil {
			return err
		}
	} else {
		step.rendered = install.rendered
		step.Files, step.CRDs, step.Values, step.Partial = install.Files, install.CRDs, install.Values, install.Partial
	}
	r.steps = append(r.steps, step)
	request.NextVersion, request.Seed, request.Only = true, nextVersionSeed, c.mayFreezeVersion(s, step)
	if len(request.Only) == 0 || len(step.faults) > 0 {
		return nil
	}
	for _, output := range step.rendered.Outputs {
		request.Only[output.Name] = request.Only[output.Name] || output.Writes
	}
	if step.next, err = engine(prepared, request); err != nil {
		return err
	}
	r.noted |= step.next.Noted
	step.Next = c.parseFiles(r, step.next)
	return nil
}

// nextVersionSeed differs from the usual one, since each upgrade draws its random values anew.
const nextVersionSeed = 2

// mayFreezeVersion names the files in whose immutable fields the next version could differ.
// An explored scenario leaves out the objects whose immutable fields are those of the first declared set.
func (c *checker) mayFreezeVersion(s *scenario, step *renderedStep) map[string]bool {
	names := map[string]bool{}
	for _, file := range step.Files {
		for _, document := range file.Documents {
			for _, object := range document.Objects {
				if document.Hook == nil && analyze.MayHaveImmutableVersion(object) && (s.probe == nil || !c.ledger.sameAsBase(file.Name, object)) {
					names[file.Name] = true
				}
			}
		}
	}
	return names
}
