package kube

import (
	"slices"
	"strings"
)

// never stands for a release that has not come.
const never = 1000

// api is some kinds of one group version. A kind that starts with "*" is cluster-scoped.
type api struct {
	groupVersion string
	// since is the first minor release that has them, and until the first that does not.
	since, until int
	// optIn is set if a cluster serves them only when told to.
	optIn bool
	kinds string
}

// catalog lists the versions of a kind in the order of preference.
var catalog = []api{
	{"v1", 0, never, false, "Binding *ComponentStatus ConfigMap Endpoints Event LimitRange *Namespace *Node PersistentVolumeClaim *PersistentVolume Pod PodTemplate ReplicationController ResourceQuota Secret ServiceAccount Service"},
	{"admissionregistration.k8s.io/v1", 16, never, false, "*MutatingWebhookConfiguration *ValidatingWebhookConfiguration"},
	{"admissionregistration.k8s.io/v1", 30, never, false, "*ValidatingAdmissionPolicy *ValidatingAdmissionPolicyBinding"},
	{"admissionregistration.k8s.io/v1", 36, never, false, "*MutatingAdmissionPolicy *MutatingAdmissionPolicyBinding"},
	{"admissionregistration.k8s.io/v1beta1", 9, 22, false, "*MutatingWebhookConfiguration *ValidatingWebhookConfiguration"},
	{"admissionregistration.k8s.io/v1beta1", 28, 34, true, "*ValidatingAdmissionPolicy *ValidatingAdmissionPolicyBinding"},
	{"admissionregistration.k8s.io/v1beta1", 34, never, true, "*MutatingAdmissionPolicy *MutatingAdmissionPolicyBinding"},
	{"apiextensions.k8s.io/v1", 16, never, false, "*CustomResourceDefinition"},
	{"apiextensions.k8s.io/v1beta1", 7, 22, false, "*CustomResourceDefinition"},
	{"apiregistration.k8s.io/v1", 10, never, false, "*APIService"},
	{"apiregistration.k8s.io/v1beta1", 7, 22, false, "*APIService"},
	{"apps/v1", 9, never, false, "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet"},
	{"apps/v1beta1", 6, 16, false, "ControllerRevision Deployment StatefulSet"},
	{"apps/v1beta2", 8, 16, false, "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet"},
	{"authentication.k8s.io/v1", 6, never, false, "*TokenReview"},
	{"authentication.k8s.io/v1", 28, never, false, "*SelfSubjectReview"},
	{"authentication.k8s.io/v1beta1", 4, 22, false, "*TokenReview"},
	{"authorization.k8s.io/v1", 6, never, false, "LocalSubjectAccessReview *SelfSubjectAccessReview *SelfSubjectRulesReview *SubjectAccessReview"},
	{"authorization.k8s.io/v1beta1", 3, 22, false, "LocalSubjectAccessReview *SelfSubjectAccessReview *SelfSubjectRulesReview *SubjectAccessReview"},
	{"autoscaling/v2", 23, never, false, "HorizontalPodAutoscaler"},
	{"autoscaling/v2beta2", 12, 26, false, "HorizontalPodAutoscaler"},
	{"autoscaling/v2beta1", 8, 25, false, "HorizontalPodAutoscaler"},
	{"autoscaling/v1", 2, never, false, "HorizontalPodAutoscaler"},
	{"batch/v1", 2, never, false, "Job"},
	{"batch/v1", 21, never, false, "CronJob"},
	{"batch/v1beta1", 8, 25, false, "CronJob"},
	{"batch/v2alpha1", 5, 21, true, "CronJob"},
	{"certificates.k8s.io/v1", 19, never, false, "*CertificateSigningRequest"},
	{"certificates.k8s.io/v1", 37, never, false, "*ClusterTrustBundle PodCertificateRequest"},
	{"certificates.k8s.io/v1beta1", 6, 22, false, "*CertificateSigningRequest"},
	{"coordination.k8s.io/v1", 14, never, false, "Lease"},
	{"coordination.k8s.io/v1beta1", 12, 22, false, "Lease"},
	{"discovery.k8s.io/v1", 21, never, false, "EndpointSlice"},
	{"discovery.k8s.io/v1beta1", 17, 25, false, "EndpointSlice"},
	{"events.k8s.io/v1", 19, never, false, "Event"},
	{"events.k8s.io/v1beta1", 8, 25, false, "Event"},
	{"extensions/v1beta1", 1, 16, false, "DaemonSet Deployment NetworkPolicy *PodSecurityPolicy ReplicaSet"},
	{"extensions/v1beta1", 1, 22, false, "Ingress"},
	{"flowcontrol.apiserver.k8s.io/v1", 29, never, false, "*FlowSchema *PriorityLevelConfiguration"},
	{"flowcontrol.apiserver.k8s.io/v1beta1", 20, 26, false, "*FlowSchema *PriorityLevelConfiguration"},
	{"flowcontrol.apiserver.k8s.io/v1beta2", 23, 29, false, "*FlowSchema *PriorityLevelConfiguration"},
	{"flowcontrol.apiserver.k8s.io/v1beta3", 26, 32, false, "*FlowSchema *PriorityLevelConfiguration"},
	{"networking.k8s.io/v1", 7, never, false, "NetworkPolicy"},
	{"networking.k8s.io/v1", 19, never, false, "Ingress *IngressClass"},
	{"networking.k8s.io/v1", 33, never, false, "*IPAddress *ServiceCIDR"},
	{"networking.k8s.io/v1beta1", 14, 22, false, "Ingress"},
	{"networking.k8s.io/v1beta1", 18, 22, false, "*IngressClass"},
	{"node.k8s.io/v1", 20, never, false, "*RuntimeClass"},
	{"node.k8s.io/v1beta1", 14, 25, false, "*RuntimeClass"},
	{"policy/v1", 21, never, false, "PodDisruptionBudget"},
	{"policy/v1beta1", 5, 25, false, "PodDisruptionBudget *PodSecurityPolicy"},
	{"rbac.authorization.k8s.io/v1", 8, never, false, "*ClusterRole *ClusterRoleBinding Role RoleBinding"},
	{"rbac.authorization.k8s.io/v1beta1", 6, 22, false, "*ClusterRole *ClusterRoleBinding Role RoleBinding"},
	{"rbac.authorization.k8s.io/v1alpha1", 3, 23, true, "*ClusterRole *ClusterRoleBinding Role RoleBinding"},
	{"resource.k8s.io/v1", 34, never, false, "*DeviceClass ResourceClaim ResourceClaimTemplate *ResourceSlice"},
	{"resource.k8s.io/v1", 37, never, false, "*DeviceTaintRule"},
	{"scheduling.k8s.io/v1", 14, never, false, "*PriorityClass"},
	{"scheduling.k8s.io/v1beta1", 11, 22, false, "*PriorityClass"},
	{"scheduling.k8s.io/v1alpha1", 8, 23, true, "*PriorityClass"},
	{"storage.k8s.io/v1", 6, never, false, "*StorageClass"},
	{"storage.k8s.io/v1", 13, never, false, "*VolumeAttachment"},
	{"storage.k8s.io/v1", 17, never, false, "*CSINode"},
	{"storage.k8s.io/v1", 18, never, false, "*CSIDriver"},
	{"storage.k8s.io/v1", 24, never, false, "CSIStorageCapacity"},
	{"storage.k8s.io/v1", 34, never, false, "*VolumeAttributesClass"},
	{"storage.k8s.io/v1beta1", 4, 22, false, "*CSIDriver *CSINode *StorageClass *VolumeAttachment"},
	{"storage.k8s.io/v1beta1", 21, 27, false, "CSIStorageCapacity"},
	{"storage.k8s.io/v1beta1", 31, 37, true, "*VolumeAttributesClass"},
	{"storagemigration.k8s.io/v1", 37, never, false, "*StorageVersionMigration"},
}

// Lifetime says which releases have a built-in kind in one group version.
type Lifetime struct {
	// Since is the first minor release that has it, and Until the first that does not, or 0.
	Since, Until int
	// OptIn is set if a cluster serves it only when told to.
	OptIn bool
}

// Covers reports whether a release has the kind.
func (l Lifetime) Covers(v Version) bool {
	return l.Since <= v.Minor && (l.Until == 0 || v.Minor < l.Until)
}

var lifetimes, clusterScoped, builtInGroups = indexCatalog()

func indexCatalog() (lifetimes map[[2]string]Lifetime, clusterScoped, groups map[string]bool) {
	lifetimes, clusterScoped, groups = map[[2]string]Lifetime{}, map[string]bool{}, map[string]bool{}
	for _, a := range catalog {
		groups[Group(a.groupVersion)] = true
		for entry := range strings.FieldsSeq(a.kinds) {
			kind, wide := strings.CutPrefix(entry, "*")
			lifetimes[[2]string{a.groupVersion, kind}] = Lifetime{a.since, a.until % never, a.optIn}
			clusterScoped[kind] = wide
		}
	}
	return lifetimes, clusterScoped, groups
}

// Group returns the group of an apiVersion, which is empty for the core.
func Group(apiVersion string) string {
	group, _, _ := strings.Cut(apiVersion, "/")
	if group == apiVersion {
		return ""
	}
	return group
}

// BuiltIn reports whether a group belongs to Kubernetes itself.
func BuiltIn(group string) bool { return builtInGroups[group] }

// ClusterScoped reports whether a built-in kind lives outside namespaces.
func ClusterScoped(kind string) bool { return clusterScoped[kind] }

// LifetimeOf looks a built-in kind up.
func LifetimeOf(apiVersion, kind string) (Lifetime, bool) {
	lifetime, known := lifetimes[[2]string{apiVersion, kind}]
	return lifetime, known
}

// ServedAs returns the preferred apiVersion under which a release serves a kind, if it does.
func ServedAs(kind string, v Version) string {
	for _, a := range catalog {
		if lifetime, known := LifetimeOf(a.groupVersion, kind); known && lifetime.Covers(v) && !lifetime.OptIn {
			return a.groupVersion
		}
	}
	return ""
}

// Served lists what a cluster of a release reports to Helm: group versions, and each with its kinds.
func Served(v Version) []string {
	var served []string
	for key, lifetime := range lifetimes {
		if lifetime.Covers(v) && !lifetime.OptIn {
			served = append(served, key[0], key[0]+"/"+key[1])
		}
	}
	slices.Sort(served)
	return slices.Compact(served)
}
