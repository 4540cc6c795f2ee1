package apiserver

import (
	"context"
	"sync"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresourcedefinition"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/rest"
	clientv1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/kube-aggregator/pkg/registry/apiservice"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/resolver"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/apps/controllerrevision"
	"k8s.io/kubernetes/pkg/registry/apps/daemonset"
	"k8s.io/kubernetes/pkg/registry/apps/deployment"
	"k8s.io/kubernetes/pkg/registry/apps/replicaset"
	"k8s.io/kubernetes/pkg/registry/apps/statefulset"
	"k8s.io/kubernetes/pkg/registry/autoscaling/horizontalpodautoscaler"
	"k8s.io/kubernetes/pkg/registry/batch/cronjob"
	"k8s.io/kubernetes/pkg/registry/batch/job"
	"k8s.io/kubernetes/pkg/registry/certificates/clustertrustbundle"
	"k8s.io/kubernetes/pkg/registry/coordination/lease"
	"k8s.io/kubernetes/pkg/registry/core/configmap"
	"k8s.io/kubernetes/pkg/registry/core/endpoint"
	"k8s.io/kubernetes/pkg/registry/core/limitrange"
	"k8s.io/kubernetes/pkg/registry/core/namespace"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolume"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/registry/core/pod"
	"k8s.io/kubernetes/pkg/registry/core/podtemplate"
	"k8s.io/kubernetes/pkg/registry/core/replicationcontroller"
	"k8s.io/kubernetes/pkg/registry/core/resourcequota"
	"k8s.io/kubernetes/pkg/registry/core/secret"
	"k8s.io/kubernetes/pkg/registry/core/service"
	"k8s.io/kubernetes/pkg/registry/core/serviceaccount"
	"k8s.io/kubernetes/pkg/registry/discovery/endpointslice"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/flowschema"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/prioritylevelconfiguration"
	"k8s.io/kubernetes/pkg/registry/networking/ingress"
	"k8s.io/kubernetes/pkg/registry/networking/ingressclass"
	"k8s.io/kubernetes/pkg/registry/networking/networkpolicy"
	"k8s.io/kubernetes/pkg/registry/networking/servicecidr"
	"k8s.io/kubernetes/pkg/registry/node/runtimeclass"
	"k8s.io/kubernetes/pkg/registry/policy/poddisruptionbudget"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrole"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrolebinding"
	"k8s.io/kubernetes/pkg/registry/rbac/role"
	"k8s.io/kubernetes/pkg/registry/rbac/rolebinding"
	"k8s.io/kubernetes/pkg/registry/resource/deviceclass"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaim"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaimtemplate"
	"k8s.io/kubernetes/pkg/registry/resource/resourceslice"
	"k8s.io/kubernetes/pkg/registry/scheduling/priorityclass"
	"k8s.io/kubernetes/pkg/registry/storage/csidriver"
	"k8s.io/kubernetes/pkg/registry/storage/csistoragecapacity"
	"k8s.io/kubernetes/pkg/registry/storage/storageclass"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattributesclass"
)

// strategy is what the server does with one kind before it stores it.
type strategy interface {
	rest.RESTCreateStrategy
	rest.RESTUpdateStrategy
}

// strategies holds those of the kinds that people write into manifests. Without an authorizer, a strategy takes the
// user to be allowed all that it asks about.
var strategies = sync.OnceValue(func() map[string]strategy {
	anyResource := resolver.ResourceResolverFunc(func(schema.GroupVersionKind) (schema.GroupVersionResource, error) {
		return schema.GroupVersionResource{}, nil
	})
	return map[string]strategy{
		"CSIDriver":                      csidriver.Strategy,
		"CSIStorageCapacity":             csistoragecapacity.Strategy,
		"ClusterRole":                    clusterrole.Strategy,
		"ClusterRoleBinding":             clusterrolebinding.Strategy,
		"ClusterTrustBundle":             clustertrustbundle.Strategy,
		"ConfigMap":                      configmap.Strategy,
		"ControllerRevision":             controllerrevision.Strategy,
		"CronJob":                        cronjob.Strategy,
		"DaemonSet":                      daemonset.Strategy,
		"Deployment":                     deployment.Strategy,
		"DeviceClass":                    deviceclass.Strategy,
		"EndpointSlice":                  endpointslice.Strategy,
		"Endpoints":                      endpoint.Strategy,
		"FlowSchema":                     flowschema.Strategy,
		"HorizontalPodAutoscaler":        horizontalpodautoscaler.Strategy,
		"Ingress":                        ingress.Strategy,
		"IngressClass":                   ingressclass.Strategy,
		"Job":                            job.Strategy,
		"Lease":                          lease.Strategy,
		"LimitRange":                     limitrange.Strategy,
		"MutatingWebhookConfiguration":   mutatingwebhookconfiguration.Strategy,
		"Namespace":                      namespace.Strategy,
		"NetworkPolicy":                  networkpolicy.Strategy,
		"PersistentVolume":               persistentvolume.Strategy,
		"PersistentVolumeClaim":          persistentvolumeclaim.Strategy,
		"Pod":                            pod.Strategy,
		"PodDisruptionBudget":            poddisruptionbudget.Strategy,
		"PodTemplate":                    podtemplate.Strategy,
		"PriorityClass":                  priorityclass.Strategy,
		"PriorityLevelConfiguration":     prioritylevelconfiguration.Strategy,
		"ReplicaSet":                     replicaset.Strategy,
		"ReplicationController":          replicationcontroller.Strategy,
		"ResourceQuota":                  resourcequota.Strategy,
		"ResourceSlice":                  resourceslice.Strategy,
		"Role":                           role.Strategy,
		"RoleBinding":                    rolebinding.Strategy,
		"RuntimeClass":                   runtimeclass.Strategy,
		"Secret":                         secret.Strategy,
		"Service":                        service.Strategy,
		"ServiceAccount":                 serviceaccount.Strategy,
		"ServiceCIDR":                    servicecidr.Strategy,
		"StatefulSet":                    statefulset.Strategy,
		"StorageClass":                   storageclass.Strategy,
		"ValidatingWebhookConfiguration": validatingwebhookconfiguration.Strategy,
		"VolumeAttributesClass":          volumeattributesclass.Strategy,

		"APIService":                       apiservice.NewStrategy(scheme()),
		"CustomResourceDefinition":         customresourcedefinition.NewStrategy(scheme()),
		"MutatingAdmissionPolicy":          mutatingadmissionpolicy.NewStrategy(nil, anyResource),
		"MutatingAdmissionPolicyBinding":   mutatingadmissionpolicybinding.NewStrategy(nil, nil, anyResource),
		"ResourceClaim":                    resourceclaim.NewStrategy(adminNamespaces{}, nil),
		"ResourceClaimTemplate":            resourceclaimtemplate.NewStrategy(adminNamespaces{}),
		"ValidatingAdmissionPolicy":        validatingadmissionpolicy.NewStrategy(nil, anyResource),
		"ValidatingAdmissionPolicyBinding": validatingadmissionpolicybinding.NewStrategy(nil, nil, anyResource),
	}
})

// adminNamespaces says that every namespace allows admin access to devices, since their labels are not known here.
type adminNamespaces struct{ clientv1.NamespaceInterface }

func (adminNamespaces) Get(context.Context, string, metav1.GetOptions) (*corev1.Namespace, error) {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{resourcev1.DRAAdminNamespaceLabelKey: "true"}}}, nil
}

// successors holds the removed betas whose objects the version that followed takes unchanged.
var successors = map[string]string{
	"autoscaling/v2beta2": "v2", "batch/v1beta1": "v1", "policy/v1beta1": "v1", "rbac.authorization.k8s.io/v1beta1": "v1",
	"scheduling.k8s.io/v1beta1": "v1", "storage.k8s.io/v1beta1": "v1",
}

// strategyOf returns a kind's strategy, and the version in which the library reads it. The strategy is nil if the
// library cannot stand for the server that has this version of the kind.
func strategyOf(kind schema.GroupVersionKind) (strategy, schema.GroupVersionKind) {
	if successor, known := successors[kind.GroupVersion().String()]; known {
		kind.Version = successor
	}
	if !scheme().Recognizes(kind) {
		return nil, kind
	}
	return strategies()[kind.Kind], kind
}
