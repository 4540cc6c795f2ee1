package kube

import "slices"

// changedTheirFields are the kinds whose last version has other fields, or other defaults, than a removed one.
var changedTheirFields = []string{
	"CertificateSigningRequest", "CustomResourceDefinition", "DaemonSet", "Deployment", "EndpointSlice", "Event", "FlowSchema", "Ingress",
	"MutatingWebhookConfiguration", "PriorityLevelConfiguration", "StatefulSet", "ValidatingWebhookConfiguration",
}

// KeptItsFields reports whether an object of a removed version means the same under the version that is served.
func KeptItsFields(apiVersion, kind string) bool {
	return !slices.Contains(changedTheirFields, kind) && apiVersion != "autoscaling/v2beta1"
}
