package deployer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// topFields are those that stand beside an object's spec.
var topFields = []string{"apiVersion", "kind", "metadata", "spec", "status", "operation", "sops"}

// Audit holds one of the tool's own objects against its format. A field that the format lacks is a finding, unless
// the tree has the object's CRD, which then decides.
func (t *Tree) Audit(d *Release, format *Format, o Object) {
	unknown := d.Account(format, yamlpos.Source{File: o.File, Root: o.Get("spec")})
	for i, field := range unknown {
		if unknown[i].Path = "spec." + field.Path; field.Meant != "" {
			unknown[i].Meant = "spec." + field.Meant
		}
	}
	for key := range yamlpos.Entries(o.Root) {
		if slices.Contains(topFields, key.Value) {
			continue
		}
		field := UnknownField{key.Value, o.At(key), model.Nearest(key.Value, topFields)}
		if meant := format.meantBy("", key.Value, format.tree()); field.Meant == "" && meant != "" {
			field.Meant = "spec." + meant
		}
		unknown = append(unknown, field)
	}
	for _, field := range unknown {
		if t.defined[format.Kind] {
			d.Note("%s is not modelled: chartguard does not know it", field.Path)
		} else {
			t.Report(model.Flaw{Kind: model.FaultUnknownSetting, At: field.At, Subject: o.Title(), Cause: field.Path, Names: strings.Fields(field.Meant)})
		}
	}
}

// AuditKinds reports each object of one of a tool's groups whose kind is a slip for one of that tool's.
func (t *Tree) AuditKinds(objects []Object, kinds ...Kind) {
	for _, o := range objects {
		var names []string
		for _, kind := range kinds {
			if kind.Group == kube.Group(o.APIVersion) {
				names = append(names, kind.Name)
			}
		}
		if meant := model.Nearest(o.Kind, names); meant != "" && meant != o.Kind {
			t.Report(model.Flaw{Kind: model.FaultUnknownSetting, At: o.At(o.Get("kind")), Subject: o.Title(), Cause: "kind", Names: []string{meant}})
		}
	}
}

// Report adds a flaw that leaves the release to be checked. What a template repeats for many releases counts once.
func (t *Tree) Report(flaw model.Flaw) {
	flaw.Tool = cmp.Or(flaw.Tool, t.Tool)
	if !slices.ContainsFunc(t.flaws, func(known model.Flaw) bool { return known.At == flaw.At && known.Cause == flaw.Cause }) {
		t.flaws = append(t.flaws, flaw)
	}
}
