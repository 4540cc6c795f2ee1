package analyze

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addUnusedSecret adds a Secret, or a Certificate's, that a release with pods makes and leaves unused.
func (a *analyzer) addUnusedSecret(item *timeline.Item) {
	name := secretCreatedBy(item)
	if kind := item.Get("type").Text(); item.Is("Secret") && (kind == "" || kind == "Opaque") && len(item.Data()) > 0 {
		name = item.Name
	}
	if name == "" || item.Kind == "SealedSecret" || item.Phase != timeline.PhaseRegular || !item.Run.Declared || item.Run.Partial || len(item.Annotations) > 0 {
		return
	}
	if slices.ContainsFunc(a.Items(), func(other *timeline.Item) bool { return other != item && mayUseSecret(other, name) }) {
		return
	}
	// A label that its pods lack is how a controller finds a Secret.
	if at := slices.IndexFunc(item.Run.Items, func(other *timeline.Item) bool {
		return other.Workload != nil && other.Namespace == item.Namespace && chartOf(other.File) == chartOf(item.File) &&
			!slices.ContainsFunc(item.Get("metadata", "labels").Keys(), func(label string) bool { return other.Labels[label] == "" })
	}); at >= 0 {
		a.found.UnusedSecrets = append(a.found.UnusedSecrets, facts.UnusedSecret{Object: item.Ref(), Name: name, Workload: item.Run.Items[at].Ref()})
	}
}

// mayUseSecret reports whether an object names a Secret, or lets pods read any.
func mayUseSecret(item *timeline.Item, name string) (found bool) {
	switch {
	case item.Workload != nil && item.Workload.Refers("Secret", name):
		return true
	case item.Is("Role") || item.Is("ClusterRole"):
		return item.Words()["secrets"] || slices.ContainsFunc(item.Get("rules").Items(), func(rule manifest.Field) bool { return slices.Contains(rule.Get("resources").List(), "*") })
	case item.Is("RoleBinding") || item.Is("ClusterRoleBinding"):
		return !slices.ContainsFunc(item.Run.OfKind(item.Get("roleRef", "kind").Text()), func(role *timeline.Item) bool { return role.Name == item.Get("roleRef", "name").Text() })
	case item.Is("CustomResourceDefinition") || !item.Words()[name]:
		return false
	case item.Workload == nil && !item.Is("Ingress") && !item.Is("ServiceAccount"):
		return secretCreatedBy(item) != name && (!item.BuiltIn() || item.Is("ConfigMap") || item.Is("Secret") || item.Is("StorageClass") || item.Is("PersistentVolume"))
	}
	// Other objects often have the Secret's name, so here it counts only in some fields.
	model.Walk(item.Body, func(path model.Path, value any) {
		text, _ := value.(string)
		found = found || manifest.HasWord(text, name) && slices.ContainsFunc(path, mayNameSecret().MatchString)
	})
	return found
}

var mayNameSecret = lazy.Regexp(`(?i)secret|^(value|args|command|annotations)$`)
