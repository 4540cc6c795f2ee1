package evaluate

import (
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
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
	// Values are the coalesced values.
	Values map[string]any
	// Faults keep the step from being applied.
	Faults []render.Fault

	// allFaults also has the schema's complaints about missing or made-up values, which ask for placeholders.
	allFaults []render.Fault
	// follows is, for an upgrade that was not declared, the index of the step that it repeats.
	follows int
	// nextVersion is the render of the chart's next version, if that could change an immutable field.
	nextVersion *render.Rendered
	// unknown is nil if all of its values were seen.
	unknown *unknownValues
	// sureFaults are those of its faults that none of those values could cure.
	sureFaults []render.Fault
	// assumedAPIs are those without which the chart refuses to render, and which its cluster must therefore have.
	assumedAPIs []string
	// lookups are its templates' queries, and hasFound is set if one had an answer.
	lookups  []emulator.Query
	hasFound bool
	// isStored is set if an earlier run has rendered it. It then has its objects, and no Rendered.
	isStored bool
	*derived
}

// derived is what is worked out from a step once, for all cases and Helm versions that share it.
type derived struct {
	review        sync.Once
	valueProblems []facts.ValueProblem
	// oversized has a fault if Helm could not store the release.
	oversized []render.Fault
	list      sync.Once
	// apis are those that its CRDs add.
	apis []string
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

// Steps renders a case without running the rules.
func (e *Evaluator) Steps(c *Case, helm helmver.Version) ([]*Step, error) {
	r, err := e.render(c, helm)
	if err != nil {
		return nil, err
	}
	return r.Steps, nil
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

// render returns a case's steps under a Helm version, or those under an earlier one that behaves alike.
func (e *Evaluator) render(c *Case, helm helmver.Version) (*rendering, error) {
	verified := e.needsHelmsEngine(helm)
	for _, known := range c.renderings {
		if mayShare(helm, known.helm, known.noted) && (!verified || known.helm.Traits == helm.Traits) {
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
		step, err := e.sharedStep(r, &c.Releases[i], engine)
		if err != nil {
			return nil, err
		}
		r.Steps = append(r.Steps, step)
	}
	if c.FollowUp {
		return r, e.addFollowUps(r, engine)
	}
	return r, nil
}

// newStep renders a release after the steps of r.
func (e *Evaluator) newStep(r *rendering, release *Release, engine renderer, assumedAPIs []string) (*Step, error) {
	step := &Step{Step: timeline.Step{Release: release.Release, Declared: true}, Source: release, assumedAPIs: assumedAPIs, derived: &derived{}}
	switch {
	case release.IsPlain():
		step.Files = release.Objects
		e.addYAMLFaults(step)
	case release.Loaded.Fault != nil:
		step.Faults = []render.Fault{*release.Loaded.Fault}
	default:
		e.options.At(release.Label())
		prepared := e.prepare(r, release)
		prepared.Faults = slices.DeleteFunc(slices.Clone(prepared.Faults), func(fault render.Fault) bool {
			value, _ := fault.Value.Lookup(prepared.Values)
			return fault.Kind == model.FaultSchema && (release.SkipsSchema || isUnknownText(value)) || fault.Kind == model.FaultBadSchema && release.SkipsSchema
		})
		step.allFaults, step.unknown = prepared.Faults, unknownValuesOf(release, prepared)
		if release.TakesPlaceholders {
			prepared.Faults = slices.DeleteFunc(slices.Clone(prepared.Faults), release.toleratesSchemaFault)
		}
		if err := e.renderStep(r, step, prepared, engine); err != nil {
			return nil, err
		}
		if more := step.wantedAPIs(); r.source.Concurrent && len(more) > 0 {
			if again, err := e.newStep(r, release, engine, slices.Concat(assumedAPIs, more)); err != nil || len(again.Faults) == 0 {
				return again, err
			}
		}
		return e.withSureFaults(r, step, engine)
	}
	return step, nil
}

// wantedAPIs lists the custom APIs that a template asked for in vain before it refused to go on. On a running cluster
// they may come from any release, and the rules say so if one is late.
func (s *Step) wantedAPIs() (apis []string) {
	for _, output := range s.Rendered.Failed {
		for _, api := range output.AskedAPIs() {
			if group, _, _ := strings.Cut(api, "/"); strings.Contains(group, ".") && !kube.BuiltIn(group) && !slices.Contains(s.Rendered.Request.CustomAPIs, api) {
				apis = append(apis, api)
			}
		}
	}
	return apis
}

func (e *Evaluator) renderStep(r *rendering, step *Step, prepared *render.Prepared, engine renderer) (err error) {
	for _, file := range prepared.CRDs() {
		step.CRDs = append(step.CRDs, timeline.File{Name: file.Name, Path: file.Path, Documents: e.options.Parser.ParseCRDs(file.Text)})
	}
	if step.Release.CRDs == model.SkipCRDs {
		step.CRDs = nil
	}
	request := e.requestFor(r, step)
	lookUp := request.Lookup
	if step.Release.Digest != "" {
		request.Lookup = step.recording(lookUp)
	}
	if step.Rendered, err = engine(prepared, request); err != nil {
		return err
	}
	step.Rendered.Request.Lookup = lookUp
	r.noted |= step.Rendered.Noted
	step.allFaults = slices.Concat(step.allFaults, step.Rendered.Faults)
	step.Partial = r.source.OnlyFiles != nil || len(step.Rendered.Skipped) > 0 || step.mayHideObjects() ||
		slices.ContainsFunc(prepared.MissingDependencies(), func(missing render.Subchart) bool { return missing.Enabled })
	if step.Rendered.CRDs == nil {
		step.CRDs = nil
	}
	e.readRender(r, step)
	return nil
}

// readRender gives a step the objects and the faults of its render.
func (e *Evaluator) readRender(r *rendering, step *Step) {
	step.Faults, step.Files, step.Values = step.Rendered.Faults, e.parseFiles(r, step.Rendered), step.Rendered.Prepared.Values
	e.addYAMLFaults(step)
	if step.Release.SkipsHooks {
		step.Files = withoutHooks(step.Files)
	}
	if len(step.Release.PostRenderers) > 0 && len(step.Faults) == 0 {
		e.postRender(r, step)
	}
}

func withoutHooks(files []timeline.File) []timeline.File {
	for i, file := range files {
		files[i].Documents = slices.DeleteFunc(slices.Clone(file.Documents), func(document manifest.Document) bool { return document.Hook != nil })
	}
	return files
}

func (e *Evaluator) parseFiles(r *rendering, rendered *render.Rendered) []timeline.File {
	files := make([]timeline.File, len(rendered.Files))
	for i, file := range rendered.Files {
		documents, noted := e.options.Parser.Parse(file.Text, r.helm)
		files[i] = timeline.File{Name: file.Name, Path: file.Path, Documents: documents}
		r.noted |= noted
	}
	for _, output := range rendered.Outputs {
		varies := output.Random || output.ReadsRelease("Revision")
		if !varies && !output.LooksUp() {
			continue
		}
		if at := slices.IndexFunc(files, func(file timeline.File) bool { return file.Name == output.Name }); at >= 0 {
			files[at].Random, files[at].LooksUp, files[at].Varies = output.Random, output.LooksUp(), varies
		}
	}
	return files
}

// AllFaults also has the schema's complaints that were passed over for lack of the user's values.
func (s *Step) AllFaults() []render.Fault { return s.allFaults }
