package evaluate

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/deployer/kustomize"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// postRender applies a release's patches to the objects that its chart has rendered.
func (e *Evaluator) postRender(r *rendering, step *Step) {
	// Helm 3 keeps hooks from a post-renderer. The other tools patch what `helm template` prints.
	r.noted |= helmver.ServerSideApply
	withHooks := step.Release.PatchesHooks && (step.Release.Tool != model.Flux || r.helm.Has(helmver.ServerSideApply))
	isTaken := func(d manifest.Document) bool {
		return len(d.Objects) == 1 && d.Objects[0].Prefix == nil && d.Kind != "" && d.Name != "" && (d.Hook == nil || withHooks)
	}
	var bodies []map[string]any
	for _, file := range step.Files {
		for _, document := range file.Documents {
			if isTaken(document) {
				bodies = append(bodies, document.Objects[0].Body)
			}
		}
	}
	if len(bodies) == 0 {
		return
	}
	texts, err := kustomize.PostRender(bodies, step.Release.PostRenderers)
	if err != nil {
		// The patch may be meant for an object that did not render here.
		if step.Partial = step.Partial || step.unknown != nil; !step.Partial {
			at := step.Release.PostRenderers[0].Locate(1)
			step.Faults = []render.Fault{{Kind: model.FaultDeclaration, Location: cmp.Or(at, step.Release.At), Cause: "its patches cannot be applied: " + err.Error()}}
		}
		return
	}
	for i, file := range step.Files {
		step.Files[i].Documents, step.Files[i].Patched = nil, map[int]timeline.Patched{}
		for _, document := range file.Documents {
			patched := []manifest.Document{document}
			if isTaken(document) {
				patched, _ = e.options.Parser.Parse(string(texts[0].Data), r.helm)
				if patched = slices.Clone(patched); len(patched) == 1 && len(patched[0].Objects) == 1 && !reflect.DeepEqual(patched[0].Objects[0].Body, document.Objects[0].Body) {
					patched[0].Offset, step.Files[i].Patched[document.Offset] = document.Offset, timeline.Patched{Before: document.Text, After: texts[0]}
				} else if len(patched) > 0 {
					patched = []manifest.Document{document}
				}
				texts = texts[1:]
			}
			step.Files[i].Documents = append(step.Files[i].Documents, patched...)
		}
	}
}
