package flux

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// referenceFields are the fields of Flux's objects that name other objects. kind is empty if the field says it.
var referenceFields = []struct{ path, kind string }{
	{"spec.sourceRef", ""},
	{"spec.chartRef", ""},
	{"spec.chart.spec.sourceRef", ""},
	{"spec.valuesFrom", ""},
	{"spec.postBuild.substituteFrom", ""},
	{"spec.secretRef", "Secret"},
	{"spec.certSecretRef", "Secret"},
	{"spec.decryption.secretRef", "Secret"},
	{"spec.kubeConfig.secretRef", "Secret"},
	{"spec.kubeConfig.configMapRef", "ConfigMap"},
}

// know adds objects that others may refer to, with the owners that lead to them.
func (r *reader) know(objects []deployer.Object, owners []model.Owner) {
	r.Know(objects)
	for _, o := range objects {
		if isPrunable(o) {
			r.SetOwners(o, owners)
		}
	}
}

// referencesOf returns the objects without which Flux does not reconcile one of its own.
func referencesOf(o deployer.Object) (references []deployer.Reference) {
	for _, field := range referenceFields {
		entries := []*yaml.Node{o.Get(strings.Split(field.path, ".")...)}
		if entries[0].Kind == yaml.SequenceNode {
			entries = entries[0].Content
		}
		for _, entry := range entries {
			name := yamlpos.Field(entry, "name")
			if name.Value == "" || deployer.Setting(yamlpos.Field(entry, "optional")) == "true" {
				continue
			}
			references = append(references, deployer.Reference{At: o.At(name), Target: deployer.ObjectName{
				Kind: cmp.Or(field.kind, yamlpos.Field(entry, "kind").Value), Namespace: cmp.Or(yamlpos.Field(entry, "namespace").Value, o.Namespace), Name: name.Value,
			}})
		}
	}
	return references
}
