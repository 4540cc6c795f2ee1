package apiserver

import (
	"reflect"
	"slices"
	"sync"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	monitoringv1alpha1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1alpha2 "sigs.k8s.io/gateway-api/apis/v1alpha2"
	gatewayv1alpha3 "sigs.k8s.io/gateway-api/apis/v1alpha3"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"
)

// publishedTypes holds the Go types of the custom resources that charts most often use without their CRD.
var publishedTypes = sync.OnceValue(func() map[schema.GroupVersionKind]reflect.Type {
	published := runtime.NewScheme()
	groups := runtime.NewSchemeBuilder(
		monitoringv1.AddToScheme, monitoringv1alpha1.AddToScheme,
		gatewayv1.Install, gatewayv1alpha2.Install, gatewayv1alpha3.Install, gatewayv1beta1.Install,
	)
	utilruntime.Must(groups.AddToScheme(published))
	return published.AllKnownTypes()
})

// publishers names the release from which each group's types come. A test holds it to go.mod.
var publishers = map[string]string{
	monitoringv1.SchemeGroupVersion.Group: "Prometheus Operator 0.95",
	gatewayv1.GroupName:                   "Gateway API 1.6",
}

// checkPublished checks a custom resource whose CRD is not known.
func (v *validator) checkPublished() {
	publisher, isPublished := publishers[v.object.Group]
	if !isPublished {
		v.checkTypesAndMetadata(nil)
		return
	}
	v.checkTypesAndMetadata(publishedTypes()[kindOf(v.object)])
	// Whether a list has keys is said by the CRD, and not by the Go type.
	v.found = slices.DeleteFunc(v.found, func(found Violation) bool {
		return (found.Reason == RepeatedItem || found.Reason == NullField) && found.Path[0] != "metadata"
	})
	for i, found := range v.found {
		if found.Reason == UnknownField && found.Path[0] != "metadata" {
			v.found[i].Assumes = "the cluster's CRD has the fields of " + publisher + " (give it with --existing)"
		}
	}
}

// PublishedKinds lists, sorted, the kinds of a group whose types are known without their CRDs.
func PublishedKinds(group string) (kinds []string) {
	if publishers[group] == "" {
		return nil
	}
	for kind := range publishedTypes() {
		if kind.Group == group {
			kinds = append(kinds, kind.Kind)
		}
	}
	slices.Sort(kinds)
	return kinds
}
