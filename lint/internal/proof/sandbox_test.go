//go:build proof && linux

package proof

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/chartguard/chartguard/lint/internal/fixture"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// sandbox is the name of a namespace with nodes of its own, in which one run takes place.
type sandbox string

var sandboxes atomic.Int32

// domain is what fixtures put into each name that the whole cluster shares.
const domain = "example.com"

// own gives the cluster-wide names in a text to this sandbox alone.
func (s sandbox) own(text string) string {
	return strings.ReplaceAll(text, domain, string(s)+"."+domain)
}

// newSandbox makes the cluster that a case describes. What that leaves unknown is as a warning assumes it:
// one node, no load balancer, and a default class that waits for the first consumer.
func newSandbox(t *testing.T, cluster fixture.Cluster) sandbox {
	t.Helper()
	ctx, core := t.Context(), plane.client.CoreV1()
	s := sandbox(fmt.Sprint("run-", sandboxes.Add(1)))
	poolKey, pool := s.own(domain+"/pool"), "main"
	room := corev1.ResourceList{"cpu": resource.MustParse("8"), "memory": resource.MustParse("32Gi"), "pods": resource.MustParse("110")}
	for i := range max(cluster.Nodes, 1) {
		name := fmt.Sprintf("%s-node-%d", s, i)
		_, err := core.Nodes().Create(ctx, &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name, poolKey: pool}},
			Status: corev1.NodeStatus{
				Capacity: room, Allocatable: room,
				Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
			},
		}, metav1.CreateOptions{})
		must(t, err)
	}
	_, err := core.Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: string(s), Annotations: map[string]string{"scheduler.alpha.kubernetes.io/node-selector": poolKey + "=" + pool},
	}}, metav1.CreateOptions{})
	must(t, err)
	if cluster.LoadBalancer != nil && *cluster.LoadBalancer {
		plane.balanced.Store(string(s), true)
	}
	must(t, eventually(ctx, func() error { return plane.hasServiceAccount(ctx, string(s)) }))
	return s
}

// holdDefaultClass keeps the one default storage class as a case needs it, until the test ends.
func holdDefaultClass(t *testing.T, binding string, commands []fixture.Command) {
	t.Helper()
	const usual = string(model.BindOnFirstConsumer)
	switch {
	case binding != "" && binding != usual:
		plane.defaultClass.Lock()
		t.Cleanup(func() {
			defer plane.defaultClass.Unlock()
			must(t, plane.setDefaultClass(context.WithoutCancel(t.Context()), usual))
		})
		must(t, plane.setDefaultClass(t.Context(), binding))
	case slices.ContainsFunc(commands, hasClaims):
		plane.defaultClass.RLock()
		t.Cleanup(plane.defaultClass.RUnlock)
	}
}

func hasClaims(command fixture.Command) bool {
	for _, text := range command.Files {
		if strings.Contains(text, "accessModes") {
			return true
		}
	}
	return false
}
