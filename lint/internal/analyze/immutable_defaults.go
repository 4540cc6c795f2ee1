package analyze

import (
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// The API server fills in defaults and parses quantities before it compares an immutable field.

func normaliseClaims(templates manifest.Field) {
	for _, template := range templates.Items() {
		dropDefault(template, "apiVersion", "v1")
		dropDefault(template, "kind", "PersistentVolumeClaim")
		dropDefault(template.Get("spec"), "volumeMode", "Filesystem")
		normaliseQuantities(template.Get("spec", "resources"))
	}
}

func normalisePod(template manifest.Field) {
	spec := template.Get("spec")
	dropDefault(spec, "dnsPolicy", "ClusterFirst")
	dropDefault(spec, "terminationGracePeriodSeconds", "30")
	for _, container := range slices.Concat(spec.Get("initContainers").Items(), spec.Get("containers").Items()) {
		dropDefault(container, "imagePullPolicy", defaultPullPolicy(container.Get("image").Text()))
		normaliseQuantities(container.Get("resources"))
	}
}

// keepImmutableContainerFields reduces a Pod's containers to the fields that no update may change and that have no
// default.
func keepImmutableContainerFields(containers manifest.Field) {
	for _, container := range containers.Items() {
		keepOnly(container, "name", "command", "args", "workingDir", "env")
		for _, variable := range container.Get("env").Items() {
			keepOnly(variable, "name", "value")
		}
	}
}

func keepOnly(parent manifest.Field, keys ...string) {
	entries, _ := parent.Value.(map[string]any)
	maps.DeleteFunc(entries, func(key string, value any) bool { return value == "" || !slices.Contains(keys, key) })
}

func defaultPullPolicy(image string) string {
	name, _, byDigest := strings.Cut(path.Base(image), "@")
	if _, tag, tagged := strings.Cut(name, ":"); tag == "latest" || !tagged && !byDigest {
		return "Always"
	}
	return "IfNotPresent"
}

func dropDefault(parent manifest.Field, key, fallback string) {
	if entries, isMap := parent.Value.(map[string]any); isMap && parent.Get(key).Text() == fallback {
		delete(entries, key)
	}
}

func normaliseQuantities(resources manifest.Field) {
	for _, section := range []manifest.Field{resources.Get("requests"), resources.Get("limits")} {
		for name, text := range section.Texts() {
			if quantity, err := resource.ParseQuantity(text); err == nil {
				section.Value.(map[string]any)[name] = quantity.MilliValue()
			}
		}
	}
}
