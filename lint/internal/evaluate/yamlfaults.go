package evaluate

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addYAMLFaults adds the documents that are no manifests, and the files of crds/ that Helm would not install.
func (e *Evaluator) addYAMLFaults(step *Step) {
	// An upgrade does not read crds/, but the chart's next user installs it.
	for i, file := range step.CRDs {
		e.addFaultsOf(step, &step.CRDs[i], true)
		if step.Release.Deployer == model.Helm && !step.Upgrade && !slices.ContainsFunc(file.Documents, func(d manifest.Document) bool { return d.Fault != "" || len(d.Objects) > 0 }) {
			step.Faults = append(slices.Clip(step.Faults), render.Fault{
				Kind: model.FaultChart, Location: model.Location{File: file.Path}, Template: file.Path,
				Cause: "this file of crds/ holds no object", Symptom: "failed to install CRD: no objects visited",
			})
		}
	}
	for i := range step.Files {
		e.addFaultsOf(step, &step.Files[i], false)
	}
}

func (e *Evaluator) addFaultsOf(step *Step, file *timeline.File, inCRDs bool) {
	for _, document := range file.Documents {
		if document.Fault == "" {
			continue
		}
		fault := render.Fault{
			Kind: model.FaultYAML, Location: model.Location{File: file.Path}, Template: file.Path, Cause: document.Fault,
			Symptom: "YAML parse error on " + file.Name + ": " + document.Fault,
		}
		if document.FaultLine > 0 {
			var origin emulator.Origin
			if fault.Location, origin = e.Locator.Line(step.Rendered, file, document.Offset+document.FaultLine); len(origin.Values) == 1 && len(origin.Writers) == 1 {
				fault.Cause += ", where it prints " + origin.Values[0].Field()
			}
		}
		if inCRDs && strings.Contains(document.Text, "{{") {
			fault.Cause += "; Helm runs no template actions in crds/"
		}
		step.Faults = append(slices.Clip(step.Faults), fault)
	}
}

// DocumentOf returns the rendered text that a fault of YAML is about, or nil.
func (s *Step) DocumentOf(fault render.Fault) (*timeline.File, *manifest.Document) {
	for i, file := range s.Files {
		for j, document := range file.Documents {
			if fault.Kind == model.FaultYAML && file.Path == fault.Template && document.Fault != "" && strings.HasPrefix(fault.Cause, document.Fault) {
				return &s.Files[i], &file.Documents[j]
			}
		}
	}
	return nil, nil
}
