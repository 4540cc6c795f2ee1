package cluster

import (
	"cmp"
	"encoding/base64"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Lookup answers Helm's lookup function from what exists just before a moment. With no name it returns a list.
// The map is the caller's, and is empty if nothing is found.
func (s *State) Lookup(when timeline.Moment, apiVersion, kind, namespace, name string) map[string]any {
	group := kube.Group(apiVersion)
	if kube.BuiltIn(group) {
		group = ""
	}
	var found []*timeline.Item
	for _, item := range s.ofGroupKind(group, kind) {
		if (name == "" || item.Name == name) && (namespace == "" || item.Namespace == "" || item.Namespace == namespace) && item.Name != "" && item.IsLiveAt(when) {
			found = append(found, item)
		}
	}
	switch {
	case len(found) == 0:
		return map[string]any{}
	case name != "":
		return s.stored(found[0])
	}
	slices.SortFunc(found, func(a, b *timeline.Item) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	items := make([]any, len(found))
	for i, item := range found {
		items[i] = s.stored(item)
	}
	return map[string]any{"items": items}
}

// stored returns a copy of an object as the API server would return it.
func (s *State) stored(item *timeline.Item) map[string]any {
	body := item.Body
	// What --existing gives may be stored already, and a CRD is too large to convert.
	if item.BuiltIn() && !item.Is("CustomResourceDefinition") && !item.Get("status").Set() {
		if defaulted := s.Server.Stored(item.Object); defaulted != nil {
			body = defaulted
		}
	}
	body = model.CopyMap(body)
	if item.Is("Secret") {
		delete(body, "stringData")
		for key, entry := range item.Data() {
			// The server would refuse one that does not decode, and a rule says so. An empty value could cause a second finding.
			if !entry.Undecodable {
				mapAt(body, "data")[key] = base64.StdEncoding.EncodeToString([]byte(entry.Text))
			}
		}
	}
	metadata := mapAt(body, "metadata")
	if delete(metadata, "namespace"); item.Namespace != "" {
		metadata["namespace"] = item.Namespace
	}
	if owner := OwnerOf(item); owner.Name != "" {
		mapAt(metadata, "labels")[manifest.ManagedByLabel] = "Helm"
		annotations := mapAt(metadata, "annotations")
		annotations[manifest.ReleaseNameAnnotation], annotations[manifest.ReleaseNamespaceAnnotation] = owner.Name, owner.Namespace
	}
	return body
}

// mapAt returns the map under a key, and puts one there if there is none.
func mapAt(parent map[string]any, key string) map[string]any {
	child, isMap := parent[key].(map[string]any)
	if !isMap {
		child = map[string]any{}
		parent[key] = child
	}
	return child
}

// APIsOf returns what the CRDs in some files add to .Capabilities.APIVersions, in no order.
func APIsOf(files []timeline.File) []string {
	var apis []string
	for _, file := range files {
		for _, document := range file.Documents {
			for _, o := range document.Objects {
				if o.Is("CustomResourceDefinition") {
					for _, version := range o.ServedVersions() {
						apis = append(apis, version, version+"/"+o.Get("spec", "names", "kind").Text())
					}
				}
			}
		}
	}
	return apis
}
