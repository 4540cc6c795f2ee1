package evaluate

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// rendering is the steps of a case as one Helm version renders them. It holds for all versions that agree on noted.
type rendering struct {
	Steps  []*Step
	helm   helmver.Version
	source *Case
	noted  helmver.Traits
	// state has played the first steps, if a template has looked something up.
	state *cluster.State
}

// Step is one install or upgrade, rendered.
type Step struct {
	timeline.Step
	Source *Release
	// Rendered is nil for plain manifests and for a chart that does not load.
	Rendered *render.Rendered
	// Faults keep the step from being applied.
	Faults []render.Fault

	// allFaults also has the schema's complaints about missing or made-up values, which ask for placeholders.
	allFaults []render.Fault
	// nextVersion is the render of the chart's next version, if that could change an immutable field.
	nextVersion *render.Rendered
	// unknown is nil if all of its values were seen.
	unknown *unknownValues
	// reviewed is set once valueProblems and oversized have been looked for.
	reviewed      bool
	valueProblems []facts.ValueProblem
	// oversized has a fault if Helm could not store the release.
	oversized []render.Fault
}

// Failed reports whether Helm would refuse one of the steps.
func (r *rendering) Failed() bool {
	return slices.ContainsFunc(r.Steps, func(step *Step) bool { return len(step.Faults) > 0 })
}

// Renders holds each step's render, which may be nil.
func (r *rendering) Renders() []*render.Rendered {
	renders := make([]*render.Rendered, len(r.Steps))
	for i, step := range r.Steps {
		renders[i] = step.Rendered
	}
	return renders
}

// FirstStep renders a case without running the rules, and returns the step of its first release.
func (e *Evaluator) FirstStep(c *Case, helm helmver.Version) (*Step, error) {
	r, err := e.render(c, helm)
	if err != nil {
		return nil, err
	}
	return r.Steps[0], nil
}

// Install renders the first release of a case, with the placeholders that it takes, and runs no rules.
func (e *Evaluator) Install(c *Case, helm helmver.Version) (*Step, error) {
	if err := e.SupplyPlaceholders(c, helm); err != nil {
		return nil, err
	}
	return e.FirstStep(c, helm)
}

// ParseManifests returns the documents of a file of plain manifests.
func ParseManifests(parser *manifest.Parser, file model.File) []manifest.Document {
	documents, _ := parser.Parse(string(file.Data), helmver.Newest(4))
	return documents
}

// ofKinds leaves the objects of other kinds out of some documents. With no kinds it keeps all.
func ofKinds(documents []manifest.Document, kinds []string) []manifest.Document {
	if len(kinds) == 0 {
		return documents
	}
	documents = slices.Clone(documents)
	for i, document := range documents {
		documents[i].Content = new(*document.Content)
		documents[i].Objects = slices.DeleteFunc(slices.Clone(document.Objects), func(o *manifest.Object) bool { return !slices.Contains(kinds, o.Kind) })
	}
	return documents
}

// render returns a case's steps under a Helm version, or those under an earlier one that behaves alike.
func (e *Evaluator) render(c *Case, helm helmver.Version) (*rendering, error) {
	verified := e.needsHelmsEngine(helm)
	for _, known := range c.renderings {
		if helm.Agrees(known.helm, known.noted) && (!verified || known.helm.Traits == helm.Traits) {
			return known, nil
		}
	}
	engine := e.emulate
	if verified {
		engine = e.emulateAndVerify
	}
	r, err := e.renderSteps(c, helm, engine)
	if err == nil {
		c.renderings = append(c.renderings, r)
	}
	return r, err
}

// renderer is a way to render a prepared chart.
type renderer func(*render.Prepared, render.Request) (*render.Rendered, error)

func (e *Evaluator) emulate(prepared *render.Prepared, request render.Request) (*render.Rendered, error) {
	if err := e.ctx.Err(); err != nil {
		return nil, err
	}
	if e.renders.Add(1); request.Only != nil {
		e.partialRenders.Add(1)
	}
	return prepared.Render(request, render.Emulate)
}

func (e *Evaluator) renderSteps(c *Case, helm helmver.Version, engine renderer) (*rendering, error) {
	r := &rendering{helm: helm, source: c}
	for i := range c.Releases {
		release := &c.Releases[i]
		step := &Step{Step: timeline.Step{Release: release.Release, Declared: true}, Source: release}
		switch {
		case release.Deployer == model.Kubectl:
			step.Files = []timeline.File{{Name: release.Label(), Path: release.Label(), Documents: ofKinds(ParseManifests(e.options.Parser, release.Manifests), release.Kinds)}}
			e.addYAMLFaults(step)
		case release.Loaded.Fault != nil:
			step.Faults = []render.Fault{*release.Loaded.Fault}
		default:
			e.options.At(release.Label())
			prepared := release.Loaded.Prepare(release.Overrides.With(release.Assignments...), helm)
			step.allFaults, step.unknown = prepared.Faults, unknownValuesOf(release, prepared)
			if release.TakesPlaceholders {
				prepared.Faults = slices.DeleteFunc(slices.Clone(prepared.Faults), release.toleratesSchemaFault)
			}
			if err := e.renderStep(r, step, prepared, engine); err != nil {
				return nil, err
			}
		}
		r.Steps = append(r.Steps, step)
	}
	if c.FollowUp && !r.Failed() {
		return r, e.addFollowUp(c, r, engine)
	}
	return r, nil
}

func (e *Evaluator) renderStep(r *rendering, step *Step, prepared *render.Prepared, engine renderer) (err error) {
	for _, file := range prepared.CRDs() {
		step.CRDs = append(step.CRDs, timeline.File{Name: file.Name, Path: file.Path, Documents: e.options.Parser.ParseCRDs(file.Text)})
	}
	if step.Rendered, err = engine(prepared, e.requestFor(r, step)); err != nil {
		return err
	}
	r.noted |= step.Rendered.Noted
	step.Faults, step.allFaults = step.Rendered.Faults, slices.Concat(step.allFaults, step.Rendered.Faults)
	step.Files, step.Values = e.parseFiles(r, step.Rendered), prepared.Values
	step.Partial = r.source.OnlyFiles != nil || len(step.Rendered.Skipped) > 0 || step.mayHideObjects() ||
		slices.ContainsFunc(prepared.MissingDependencies(), func(missing render.Subchart) bool { return missing.Enabled })
	if step.Rendered.CRDs == nil {
		step.CRDs = nil
	}
	e.addYAMLFaults(step)
	return nil
}

func (e *Evaluator) parseFiles(r *rendering, rendered *render.Rendered) []timeline.File {
	files := make([]timeline.File, len(rendered.Files))
	for i, file := range rendered.Files {
		documents, noted := e.options.Parser.Parse(file.Text, r.helm)
		files[i] = timeline.File{Name: file.Name, Path: file.Path, Documents: documents}
		r.noted |= noted
	}
	for _, output := range rendered.Outputs {
		if !output.Random && !output.LooksUp() {
			continue
		}
		if at := slices.IndexFunc(files, func(file timeline.File) bool { return file.Name == output.Name }); at >= 0 {
			files[at].Random, files[at].LooksUp = output.Random, output.LooksUp()
		}
	}
	return files
}

// AllFaults also has the schema's complaints that were passed over for lack of the user's values.
func (s *Step) AllFaults() []render.Fault { return s.allFaults }
