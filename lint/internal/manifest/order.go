package manifest

import (
	"cmp"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/helmver"
)

// installOrder has the kinds that Helm applies before all others, which follow alphabetically.
const installOrder = `PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy
	PodDisruptionBudget ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume
	PersistentVolumeClaim CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding
	ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList Service DaemonSet Pod
	ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob
	IngressClass Ingress APIService MutatingWebhookConfiguration ValidatingWebhookConfiguration`

var ranks = func() map[string]int {
	ranks := map[string]int{}
	for rank, kind := range strings.Fields(installOrder) {
		ranks[kind] = rank
	}
	return ranks
}()

// OrderedSince holds the kinds that are in Helm's install order only in the versions with a trait.
var OrderedSince = map[string]helmver.Traits{
	"PriorityClass":                  helmver.PriorityClassFirst,
	"IngressClass":                   helmver.IngressClassOrdered,
	"MutatingWebhookConfiguration":   helmver.WebhooksBeforeCustomKinds,
	"ValidatingWebhookConfiguration": helmver.WebhooksBeforeCustomKinds,
}

// Rank is a kind's place in Helm's install order.
type Rank struct {
	position int
	kind     string
}

// RankOf returns the place of a kind.
func RankOf(kind string, helm helmver.Version) Rank {
	position, listed := ranks[kind]
	if !listed || !helm.Has(OrderedSince[kind]) {
		position = len(ranks)
	}
	return Rank{position, kind}
}

// Compare orders two ranks.
func (r Rank) Compare(other Rank) int {
	return cmp.Or(cmp.Compare(r.position, other.position), strings.Compare(r.kind, other.kind))
}

// UninstallRankOf returns the place of a kind when Helm uninstalls. That is the reverse order, except that Services go
// before their workloads, and kinds without a place still go last.
func UninstallRankOf(kind string, helm helmver.Version) Rank {
	rank := RankOf(kind, helm)
	switch {
	case kind == "Service":
		rank.position = 1 - 2*ranks["IngressClass"]
	case rank.position < len(ranks):
		rank.position *= -2
	}
	return rank
}
