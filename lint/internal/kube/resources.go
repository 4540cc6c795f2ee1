package kube

import (
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// vowelThenY matches the kinds, such as Gateway, for which Kubernetes' guess at the plural is wrong.
var vowelThenY = lazy.Regexp(`[aeou]y$`)

// Plural returns the name under which roles and webhooks list a kind. For a custom kind it is a guess.
func Plural(kind string) string {
	if vowelThenY().MatchString(kind) {
		return strings.ToLower(kind) + "s"
	}
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
	return plural.Resource
}

var shortNames = map[string]string{
	"ConfigMap": "cm", "CronJob": "cj", "CustomResourceDefinition": "crd crds", "DaemonSet": "ds", "Deployment": "deploy",
	"Endpoints": "ep", "HorizontalPodAutoscaler": "hpa", "Ingress": "ing", "Namespace": "ns", "NetworkPolicy": "netpol",
	"Node": "no", "PersistentVolume": "pv", "PersistentVolumeClaim": "pvc", "Pod": "po", "PodDisruptionBudget": "pdb",
	"PriorityClass": "pc", "ReplicaSet": "rs", "ResourceQuota": "quota", "Service": "svc", "ServiceAccount": "sa",
	"StatefulSet": "sts", "StorageClass": "sc",
}

var kindsByName = sync.OnceValue(func() map[string]schema.GroupKind {
	kinds := map[string]schema.GroupKind{}
	for kind := range clusterScoped {
		if served := ServedAs(kind, Version{Minor: NewestMinor}); served != "" {
			for _, name := range append(strings.Fields(shortNames[kind]), strings.ToLower(kind), Plural(kind)) {
				kinds[name] = schema.GroupKind{Group: Group(served), Kind: kind}
			}
		}
	}
	return kinds
})

// KindNamed returns the built-in kind that kubectl takes a name in lower case for, such as "sts" or "secrets".
func KindNamed(name string) (kind schema.GroupKind, known bool) {
	kind, known = kindsByName()[name]
	return kind, known
}
