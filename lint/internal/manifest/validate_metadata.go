package manifest

import (
	"fmt"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
)

// relaxedServiceNames is the minor version of Kubernetes from which a Service's name may begin with a digit.
const relaxedServiceNames = 36

// longestHashedName leaves room in a label for "-" and ten characters, which a controller appends.
const longestHashedName = 52

func (v *validator) checkMetadata() {
	metadata := v.object.Get("metadata")
	if v.object.Name != "" {
		v.checkName(metadata.Get("name"))
	}
	v.name(metadata.Get("namespace"), validation.IsDNS1123Label)
	v.checkLabelsAndAnnotations(metadata)
}

func (v *validator) checkName(name Field) {
	kind, before := "", len(v.found)
	if v.object.BuiltIn() {
		kind = v.object.Kind
	}
	limit := func(longest int, why string) func(string) []string {
		return func(text string) []string {
			if len(text) > longest {
				return []string{fmt.Sprintf("must be no more than %d characters %s", longest, why)}
			}
			return nil
		}
	}
	then := func(valid func(string) []string) *Violation {
		if len(v.found) > before {
			return &Violation{}
		}
		return v.text(name, name.Text(), valid)
	}
	switch kind {
	case "Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "APIService", "PodDisruptionBudget",
		"CertificateSigningRequest", "IPAddress", "Event":
		then(content.IsPathSegmentName)
	case "Service":
		then(validation.IsDNS1123Label)
		then(validation.IsDNS1035Label).UntilMinor = relaxedServiceNames
	case "Namespace":
		then(validation.IsDNS1123Label)
	case "StatefulSet":
		then(validation.IsDNS1123Label)
		then(limit(longestHashedName, "so that its pods' revision label fits")).Tolerated = true
	case "CronJob":
		then(validation.IsDNS1123Subdomain)
		then(limit(longestHashedName, "so that its Jobs' names fit"))
	case "Job":
		then(validation.IsDNS1123Subdomain)
		if !v.object.Get("spec", "manualSelector").True() {
			then(limit(validation.LabelValueMaxLength, "so that it fits its pods' job-name label"))
		}
	default:
		then(validation.IsDNS1123Subdomain)
	}
}

func (v *validator) checkLabelsAndAnnotations(metadata Field) {
	v.checkLabels(metadata.Get("labels"))
	annotations, size := metadata.Get("annotations"), 0
	for key, value := range annotations.Texts() {
		v.text(annotations.Get(key), strings.ToLower(key), validation.IsQualifiedName)
		size += len(key) + len(value)
	}
	if size > apivalidation.TotalAnnotationSizeLimitB {
		v.add(InvalidValue, annotations, "may hold %d bytes, and holds %d", apivalidation.TotalAnnotationSizeLimitB, size)
	}
}

func (v *validator) checkLabels(labels Field) {
	for key, value := range labels.Texts() {
		v.text(labels.Get(key), key, isLabelKey)
		if violation := v.text(labels.Get(key), value, isLabelValue); strings.Contains(value, "+") {
			violation.Fix = "A label cannot hold the + of a version: pass it through `replace \"+\" \"_\"`."
		}
	}
}

// Labels recur in every object, and their validation is a regular expression.
var isLabelKey, isLabelValue = memoized(validation.IsQualifiedName), memoized(validation.IsValidLabelValue)

func memoized(valid func(string) []string) func(string) []string {
	var results sync.Map
	return func(text string) []string {
		result, known := results.Load(text)
		if !known {
			result = valid(text)
			results.Store(strings.Clone(text), result)
		}
		return result.([]string)
	}
}
