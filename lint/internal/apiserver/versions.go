package apiserver

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartguard/chartguard/lint/internal/kube"
)

// restriction is a check of the library that older servers do not make, and that no feature gate switches off.
type restriction struct {
	// since is the first minor version that makes it.
	since int
	holds func(serverError) bool
}

// restrictions come from dry runs of the proof's objects on real servers. Where the exact version is not known, the
// later one stands here.
var restrictions = []restriction{
	{27, func(e serverError) bool {
		return e.object.Is("StatefulSet") && e.Field == "metadata.name" && len(validation.IsDNS1123Subdomain(e.value)) == 0
	}},
	{27, func(e serverError) bool {
		return strings.HasPrefix(e.Field, "spec.persistentVolumeClaimRetentionPolicy")
	}},
	{27, func(e serverError) bool { return e.isAt("matchExpressions.values") && e.isText }},
	{29, func(e serverError) bool { return e.isAt("spec.schedule") && strings.Contains(e.value, "TZ=") }},
	{29, func(e serverError) bool { return e.isAt("sysctls.name") && e.Type == field.ErrorTypeInvalid }},
	{33, func(e serverError) bool {
		return e.isAt("matchExpressions.values") && e.isText && strings.Contains(e.Field, ".nodeAffinity.")
	}},
	{33, func(e serverError) bool { return e.object.Is("StatefulSet") && e.Field == "spec.serviceName" }},
	{34, func(e serverError) bool { return e.isAt("scaleTargetRef.apiVersion", "describedObject.apiVersion") }},
	{34, func(e serverError) bool {
		return e.object.Is("StatefulSet") && !e.isAt("template.spec.restartPolicy", "template.spec.activeDeadlineSeconds") &&
			(strings.HasPrefix(e.Field, "spec.template.spec") || strings.HasPrefix(e.Field, "spec.volumeClaimTemplates"))
	}},
}

// withoutNewer drops the errors that come from a check which is newer than the server.
func (v *validator) withoutNewer(errs field.ErrorList) field.ErrorList {
	return slices.DeleteFunc(errs, func(err *field.Error) bool {
		return slices.ContainsFunc(restrictions, func(r restriction) bool { return v.minor < r.since && r.holds(place(v.object, err)) })
	})
}

// allowForNewerServer marks what a server that is newer than the library may have come to accept.
func (v *validator) allowForNewerServer() {
	for i, found := range v.found {
		if v.minor > kube.NewestMinor && v.object.BuiltIn() && (found.Reason == UnknownField || found.Unlisted) {
			v.found[i].Assumes = fmt.Sprintf("Kubernetes 1.%d has not added it; 1.%d is the newest that is known", v.minor, kube.NewestMinor)
		}
	}
}
