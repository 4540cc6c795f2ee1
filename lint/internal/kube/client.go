package kube

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

// GoType returns the type into which the API server decodes a kind, or nil if the client has none.
func GoType(apiVersion, kind string) reflect.Type {
	object, err := scheme.Scheme.New(schema.FromAPIVersionAndKind(apiVersion, kind))
	if err != nil {
		return nil
	}
	return reflect.TypeOf(object).Elem()
}

// clientSpans holds the first and the last minor release of the client library that has each
// group version which the catalog does not date, or which the library has since dropped.
var clientSpans = map[string][2]int{
	"admissionregistration.k8s.io/v1alpha1": {26, never},
	"auditregistration.k8s.io/v1alpha1":     {13, 18},
	"authentication.k8s.io/v1alpha1":        {26, never},
	"autoscaling/v2beta1":                   {8, 35},
	"autoscaling/v2beta2":                   {12, 35},
	"batch/v2alpha1":                        {5, 20},
	"certificates.k8s.io/v1alpha1":          {27, never},
	"coordination.k8s.io/v1alpha1":          {31, 31},
	"coordination.k8s.io/v1alpha2":          {32, never},
	"discovery.k8s.io/v1alpha1":             {16, 20},
	"flowcontrol.apiserver.k8s.io/v1alpha1": {17, 28},
	"internal.apiserver.k8s.io/v1alpha1":    {20, never},
	"lifecycle.k8s.io/v1alpha1":             {37, never},
	"scheduling.k8s.io/v1alpha3":            {37, never},
	"networking.k8s.io/v1alpha1":            {25, 33},
	"node.k8s.io/v1alpha1":                  {14, never},
	"resource.k8s.io/v1alpha1":              {26, 26},
	"resource.k8s.io/v1alpha2":              {27, 30},
	"resource.k8s.io/v1alpha3":              {31, never},
	"resource.k8s.io/v1beta1":               {32, never},
	"resource.k8s.io/v1beta2":               {33, never},
	"scheduling.k8s.io/v1alpha1":            {8, 35},
	"scheduling.k8s.io/v1alpha2":            {36, 36},
	"settings.k8s.io/v1alpha1":              {6, 19},
	"storage.k8s.io/v1alpha1":               {9, never},
	"storagemigration.k8s.io/v1alpha1":      {30, 34},
	"storagemigration.k8s.io/v1beta1":       {35, never},
}

// KnownToClient lists the group versions that the client library of a release has.
// `helm template` offers those to a chart, whether or not any cluster serves them.
func KnownToClient(minor int) []string {
	var known []string
	for groupVersion, span := range clientSpans {
		if span[0] <= minor && minor <= span[1] {
			known = append(known, groupVersion)
		}
	}
	for _, a := range catalog {
		_, spanned := clientSpans[a.groupVersion]
		if !spanned && a.since <= minor && !strings.HasPrefix(a.groupVersion, "apiregistration.") {
			known = append(known, a.groupVersion)
		}
	}
	slices.Sort(known)
	return slices.Compact(known)
}
