package apiserver

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// renamed holds, by kind, the fields that the server's errors call by another name than a manifest does.
var renamed = map[string][][2]string{
	"CustomResourceDefinition": {
		{"spec.validation", "spec.versions[0].schema"}, {"spec.subresources", "spec.versions[0].subresources"},
		{"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns"},
		{"spec.selectableFields", "spec.versions[0].selectableFields"},
		{"spec.conversion.webhookClientConfig", "spec.conversion.webhook.clientConfig"},
		{"spec.conversion.conversionReviewVersions", "spec.conversion.webhook.conversionReviewVersions"},
	},
	"Service": {{"spec.clusterIPs[0]", "spec.clusterIP"}},
}

var fieldStep = lazy.Regexp(`\[([^\]]*)\]|[^.\[\]]+`)

// pathOf turns the field of one of the server's errors into a path through the manifest, as far as that has it.
// value is what the field holds, if that is known.
func pathOf(o *manifest.Object, field, value string) model.Path {
	for _, names := range renamed[o.Kind] {
		if rest, found := strings.CutPrefix(field, names[0]); found && o.BuiltIn() {
			field = names[1] + rest
		}
	}
	field = strings.Replace(field, "resources[storage]", "resources.requests.storage", 1)
	var steps []string
	for _, match := range fieldStep().FindAllStringSubmatch(field, -1) {
		if match[0][0] == '[' {
			match[0] = match[1]
		}
		if match[0] != "" {
			steps = append(steps, match[0])
		}
	}
	return follow(o.Get(), steps, value).Path
}

func follow(at manifest.Field, steps []string, value string) manifest.Field {
	if len(steps) == 0 || steps[0] == "<nil>" {
		return at
	}
	// The server leaves the index out of some paths.
	if _, notIndex := strconv.Atoi(steps[0]); notIndex != nil {
		for _, item := range at.Items() {
			if found := follow(item, steps, value); found.Text() == value {
				return found
			}
		}
	}
	keys, taken := keysFor(at, steps)
	return follow(at.Get(keys...), steps[taken:], value)
}

// keysFor returns the keys below a field for which the first steps stand, and how many steps those are.
func keysFor(parent manifest.Field, steps []string) (keys []string, taken int) {
	written := parent.Keys()
	// A key may have dots in it.
	for taken = 1; taken <= len(steps); taken++ {
		if key := strings.Join(steps[:taken], "."); slices.Contains(written, key) {
			return []string{key}, taken
		}
	}
	// Some errors have the name of the Go field.
	if at := slices.IndexFunc(written, func(key string) bool { return strings.EqualFold(key, steps[0]) }); at >= 0 && strings.IndexFunc(steps[0], unicode.IsUpper) == 0 {
		return written[at : at+1], 1
	}
	// The server leaves "metadata" out of the paths in a template.
	if (steps[0] == "labels" || steps[0] == "annotations") && parent.Get("metadata").Set() {
		return []string{"metadata", steps[0]}, 1
	}
	return steps[:1], 1
}

// narrowed returns the entry or the item of a field that has a text as its key or its value, or else the field.
// The server names only the map when one of its labels is invalid.
func narrowed(parent manifest.Field, text string) manifest.Field {
	if slices.Contains(parent.Keys(), text) {
		return parent.Get(text)
	}
	children := parent.Items()
	for _, key := range parent.Keys() {
		children = append(children, parent.Get(key))
	}
	return firstOr(children, parent, func(child manifest.Field) bool { return text != "" && child.Text() == text })
}

func firstOr(fields []manifest.Field, fallback manifest.Field, test func(manifest.Field) bool) manifest.Field {
	if at := slices.IndexFunc(fields, test); at >= 0 {
		return fields[at]
	}
	return fallback
}

// faultyField returns the field to edit, where the server's error names another.
func (e serverError) faultyField() manifest.Field {
	o, required := e.object, e.Type == field.ErrorTypeRequired
	switch {
	case !o.BuiltIn():
	case len(e.at.Path) == 0:
		return o.Get("data")
	case o.Is("Secret") && len(e.at.Path) == 2 && o.Data()[e.at.Path[1]].Field.Set():
		return o.Data()[e.at.Path[1]].Field
	case e.isAt("labels") && e.value == o.Name && e.value != "":
		// A Job's name becomes a label of its pods.
		return o.Get("metadata", "name")
	case e.isAt("spec.strategy", "spec.updateStrategy") && e.at.Get("type").Set():
		return e.at.Get("type")
	case e.isAt("accessModes", "spec.os") && e.Type == field.ErrorTypeNotSupported:
		return narrowed(e.at, e.value)
	case e.isAt("envFrom"):
		return firstOr(e.at.Items(), e.at, func(from manifest.Field) bool { return from.Get("secretRef").Set() == from.Get("configMapRef").Set() })
	case strings.HasSuffix(e.Field, "}"):
		return e.parent()
	case e.isAt("spec") && o.Is("Ingress"):
		return e.at.Get("rules")
	case e.isAt("backend", "defaultBackend") && required && e.at.Get("service").Set():
		return e.at.Get("service", "port")
	case e.isAt("clientConfig.service.name", "clientConfig.service.namespace") && required && e.at.Text() != "":
		// The server mixes the two up.
		return firstOr([]manifest.Field{e.parent().Get("name"), e.parent().Get("namespace")}, e.at, func(f manifest.Field) bool { return f.Text() == "" })
	case e.isSelectorMismatch() && !o.Get("spec", "selector").Set():
		return o.Get("spec", "selector")
	case e.isAt("volumes.name", "claimName") && o.Is("StatefulSet") && !e.parent().Set():
		// The server has made this volume of a claim template.
		name := func(claim manifest.Field) manifest.Field { return claim.Get("metadata", "name") }
		claims := o.Get("spec", "volumeClaimTemplates").Items()
		return name(firstOr(claims, e.at, func(claim manifest.Field) bool { return name(claim).Text() == e.value }))
	case e.isAt("initContainers.name") && e.Type == field.ErrorTypeDuplicate && o.Workload != nil:
		return firstOr(o.Workload.Spec.Get("containers").Items(), e.parent(), func(c manifest.Field) bool { return c.Get("name").Text() == e.value }).Get("name")
	}
	return e.at
}
