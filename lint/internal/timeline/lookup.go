package timeline

import (
	"cmp"
	"encoding/base64"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// Lookup answers Helm's lookup function from what earlier steps have left in the cluster.
// With no name it returns a list. The map is the caller's, and is empty if nothing is found.
func Lookup(earlier []*Step, apiVersion, kind, namespace, name string) map[string]any {
	var found []any
	seen := map[[2]string]bool{}
	for _, s := range slices.Backward(earlier) {
		for _, file := range slices.Concat(s.CRDs, s.Files) {
			for _, document := range file.Documents {
				if hook := document.Hook; hook != nil && (slices.Contains(hook.DeletePolicies, manifest.OnSuccess) ||
					!slices.Contains(hook.Events, "pre-install") && !slices.Contains(hook.Events, "post-install")) {
					continue
				}
				for _, o := range document.Objects {
					in := cmp.Or(o.Namespace, s.Release.Namespace)
					if o.Kind == kind && o.Group == kube.Group(apiVersion) && (name == "" || o.Name == name) &&
						(namespace == "" || in == namespace || kube.ClusterScoped(kind)) && !seen[[2]string{in, o.Name}] {
						seen[[2]string{in, o.Name}] = true
						found = append(found, asStored(o, in))
					}
				}
			}
		}
	}
	switch {
	case len(found) == 0:
		return map[string]any{}
	case name != "":
		return found[0].(map[string]any)
	}
	return map[string]any{"items": found}
}

// asStored returns a copy of an object as the API server would return it.
func asStored(o *manifest.Object, namespace string) map[string]any {
	stored := model.CopyMap(o.Body)
	if metadata, isMap := stored["metadata"].(map[string]any); isMap && !kube.ClusterScoped(o.Kind) {
		metadata["namespace"] = namespace
	}
	if !o.Is("Secret") {
		return stored
	}
	data := map[string]any{}
	for key, entry := range o.Data() {
		data[key] = base64.StdEncoding.EncodeToString([]byte(entry.Text))
		// The API server would refuse it, and a rule says so. An empty value here could cause a second finding.
		if entry.Undecodable {
			data[key] = entry.Field.Text()
		}
	}
	delete(stored, "stringData")
	delete(stored, "data")
	if len(data) > 0 {
		stored["data"] = data
	}
	return stored
}
