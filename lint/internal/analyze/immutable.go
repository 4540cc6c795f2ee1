package analyze

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// immutableField is a field that the API server lets no update change.
type immutableField struct {
	path string
	// fallback is what the field is when it is not set.
	fallback any
	// assigned is set if the cluster fills the field in, so that leaving it out of an update is no change.
	assigned bool
	// normalise edits a copy of the field so that values which the API server treats as equal compare equal.
	normalise func(manifest.Field)
}

var selector = immutableField{path: "spec.selector"}

var immutableFields = map[string][]immutableField{
	"Deployment": {selector}, "DaemonSet": {selector}, "ReplicaSet": {selector},
	"StatefulSet": {
		selector, {path: "spec.volumeClaimTemplates", normalise: normaliseClaims}, {path: "spec.serviceName"},
		{path: "spec.podManagementPolicy", fallback: "OrderedReady"},
	},
	"Job": {
		{path: "spec.template", normalise: normalisePod}, {path: "spec.selector", assigned: true},
		{path: "spec.completionMode", fallback: "NonIndexed"},
	},
	"Service": {{path: "spec.clusterIP", assigned: true}, {path: "spec.loadBalancerClass", assigned: true}},
	"Pod":     {{path: "spec.containers", normalise: keepImmutableContainerFields}, {path: "spec.initContainers", normalise: keepImmutableContainerFields}},
	"PersistentVolume": {
		{path: "spec.nfs.server"}, {path: "spec.nfs.path"}, {path: "spec.hostPath.path"}, {path: "spec.local.path"},
		{path: "spec.csi.driver"}, {path: "spec.csi.volumeHandle"}, {path: "spec.csi.volumeAttributes"},
		{path: "spec.volumeMode", fallback: "Filesystem"},
	},
	"PersistentVolumeClaim": {
		{path: "spec.storageClassName", assigned: true}, {path: "spec.accessModes"}, selector,
		{path: "spec.volumeMode", fallback: "Filesystem"}, {path: "spec.volumeName", assigned: true},
	},
	"RoleBinding": {{path: "roleRef.name"}, {path: "roleRef.kind"}}, "ClusterRoleBinding": {{path: "roleRef.name"}},
	"Secret":        {{path: "type", fallback: "Opaque"}},
	"StorageClass":  {{path: "provisioner"}, {path: "parameters"}, {path: "reclaimPolicy", fallback: "Delete"}, {path: "volumeBindingMode", fallback: "Immediate"}},
	"PriorityClass": {{path: "value"}},
	"IngressClass":  {{path: "spec.controller"}},
}

func immutableFieldsOf(o *manifest.Object) []immutableField {
	// An ExternalName Service has no cluster IP to keep.
	if !o.BuiltIn() || o.Kind == "Service" && o.Get("spec", "type").Text() == "ExternalName" {
		return nil
	}
	if (o.Kind == "ConfigMap" || o.Kind == "Secret") && o.Get("immutable").True() {
		return slices.Concat(immutableFields[o.Kind], []immutableField{{path: "data"}, {path: "stringData"}, {path: "binaryData"}})
	}
	return immutableFields[o.Kind]
}

// MayHaveImmutableVersion reports whether an object has an immutable field in which charts tend to put their version,
// such as a selector. Only then is it worth rendering the chart's next version to compare.
func MayHaveImmutableVersion(o *manifest.Object) bool {
	return o.Workload != nil && len(immutableFieldsOf(o)) > 0 || o.Body["immutable"] == true
}

// SameImmutableFields reports whether an update from one object to the other would change no immutable field.
func SameImmutableFields(before, after *manifest.Object) bool {
	return before == after || len(changesBetween(before, after)) == 0
}

// change is an immutable field, and the first place in it that changes.
type change struct{ field, at model.Path }

func changesBetween(before, after *manifest.Object) []change {
	var changes []change
	for _, field := range immutableFieldsOf(before) {
		path := model.Path(strings.Split(field.path, "."))
		old, updated := field.value(before.Get(path...)), field.value(after.Get(path...))
		if field.assigned && (updated == nil || old == nil && updated != "None") {
			continue
		}
		if at, differs := manifest.FirstDifference(old, old, updated); differs {
			changes = append(changes, change{path, path.With(at...)})
		}
	}
	if size := (model.Path{"spec", "resources", "requests", "storage"}); before.Is("PersistentVolumeClaim") {
		old, oldErr := resource.ParseQuantity(before.Get(size...).Text())
		updated, updatedErr := resource.ParseQuantity(after.Get(size...).Text())
		if oldErr == nil && updatedErr == nil && updated.Cmp(old) < 0 {
			changes = append(changes, change{size, size})
		}
	}
	return changes
}

func (i immutableField) value(field manifest.Field) any {
	if !field.Set() || field.Value == "" {
		return i.fallback
	}
	if i.normalise == nil {
		return field.Value
	}
	value := model.Copy(field.Value)
	i.normalise(manifest.Field{Value: value})
	return value
}

// addImmutableChanges adds the immutable fields that an upgrade changes, or that the chart's next version would
// change.
func (a *analyzer) addImmutableChanges(item *timeline.Item) {
	// An object that is rendered twice has no one version to compare.
	if item.Previous == nil || item.Next != nil && item.Next.Run == item.Run {
		return
	}
	updated := item.Object
	if MayHaveImmutableVersion(updated) && len(item.Run.Next) > 0 {
		named := func(o *manifest.Object) bool {
			return o.Kind == item.Kind && o.Name == item.Name && o.Namespace == item.Object.Namespace
		}
		if at, rendered := slices.BinarySearchFunc(item.Run.Next, item.File.Name, func(f timeline.File, name string) int { return strings.Compare(f.Name, name) }); rendered {
			next := item.Run.NewItems(item.Run.Next[at:at+1], timeline.PhaseRegular, named)
			if len(next) == 0 {
				// The next version gives it another name, and so makes another object.
				return
			}
			updated = next[0].Object
		}
	}
	if updated == item.Previous.Object {
		return
	}
	for _, c := range changesBetween(item.Previous.Object, updated) {
		a.found.Changes = append(a.found.Changes, facts.Change{
			Object: item.Ref(), Step: item.Run.Info, Path: c.at, Immutable: c.field.Field(), Field: c.at.Field(),
			Expires: item.Previous.Get("spec", "ttlSecondsAfterFinished").Set(),
		})
	}
}
