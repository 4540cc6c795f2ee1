package apiserver

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	quota "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/apiserver/pkg/quota/v1/generic"
	"k8s.io/kubernetes/pkg/apis/core"
	quotacore "k8s.io/kubernetes/pkg/quota/v1/evaluator/core"
	"k8s.io/utils/clock"

	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// Budget adds up what objects use of a ResourceQuota.
type Budget struct {
	server  *Server
	written *manifest.Object
	quota   corev1.ResourceQuota
	used    corev1.ResourceList
}

// NewBudget returns the budget of a ResourceQuota. It begins with the usage in its status, if it has one.
func (s *Server) NewBudget(written *manifest.Object) *Budget {
	b := &Budget{server: s, written: written}
	if runtime.DefaultUnstructuredConverter.FromUnstructured(written.Body, &b.quota) != nil {
		b.quota = corev1.ResourceQuota{}
	}
	b.quota.Status.Hard, b.used = b.quota.Spec.Hard, b.quota.Status.Used
	return b
}

// Charge adds an object, with a number of its pods and of each of its claims. If the quota refuses one of them, it
// returns why.
func (b *Budget) Charge(a Admission, pods, claims int) *Denial {
	defer b.server.holdGates()()
	for _, r := range a.requests {
		count := 1
		if r.isMade {
			if count = claims; r.kind.Kind == "Pod" {
				count = pods
			}
		}
		if denial := b.charge(r, count); denial != nil {
			return denial
		}
	}
	return nil
}

func (b *Budget) charge(r admitted, count int) (denial *Denial) {
	evaluator := evaluatorOf(r)
	if matches, _ := evaluator.Matches(&b.quota, r.object); !matches || count == 0 {
		return nil
	}
	limited := evaluator.MatchingResources(quota.ResourceNames(b.quota.Spec.Hard))
	if err := evaluator.Constraints(limited, r.object); err != nil {
		return new(r.denial(Quota, b.written, err.Error()))
	}
	usage, _ := evaluator.Usage(r.object)
	for _, name := range slices.Sorted(maps.Keys(quota.Mask(usage, limited))) {
		asked := usage[name].DeepCopy()
		asked.Mul(int64(count))
		b.used = quota.Add(b.used, corev1.ResourceList{name: asked})
		if total, hard := b.used[name], b.quota.Spec.Hard[name]; total.Cmp(hard) > 0 && !asked.IsZero() && denial == nil {
			denial = new(r.denial(Quota, b.written, fmt.Sprintf("%s would reach %s, and is limited to %s", name, total.String(), hard.String())))
			denial.Exceeds = true
		}
	}
	return denial
}

func evaluatorOf(r admitted) quota.Evaluator {
	switch r.object.(type) {
	case *core.Pod:
		return quotacore.NewPodEvaluator(nil, clock.RealClock{})
	case *core.Service:
		return quotacore.NewServiceEvaluator(nil)
	case *core.PersistentVolumeClaim:
		return quotacore.NewPersistentVolumeClaimEvaluator(nil)
	}
	plural, _ := meta.UnsafeGuessKindToResource(r.kind)
	var alias corev1.ResourceName
	if plural.Group == "" {
		alias = corev1.ResourceName(plural.Resource)
	}
	return generic.NewObjectCountEvaluator(plural.GroupResource(), nil, alias)
}
