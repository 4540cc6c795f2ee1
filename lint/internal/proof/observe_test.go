//go:build proof && linux

package proof

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// observation is the state of a sandbox, in sentences that a cause can match.
type observation struct {
	// unfinished are the workloads that have not rolled out or completed.
	unfinished []string
	remarks    []string
}

func (o *observation) String() string {
	return strings.Join(slices.Concat(o.unfinished, o.remarks), "\n")
}

func (o *observation) remark(format string, args ...any) {
	o.remarks = append(o.remarks, fmt.Sprintf(format, args...))
}

var everything = metav1.ListOptions{}

func (s sandbox) observe(ctx context.Context) (*observation, error) {
	o := &observation{}
	return o, errors.Join(s.observeWorkloads(ctx, o), s.observeObstacles(ctx, o), s.observeEndpoints(ctx, o), s.observeConfigMaps(ctx, o))
}

func (s sandbox) observeWorkloads(ctx context.Context, o *observation) error {
	rollout := func(kind string, metadata metav1.ObjectMeta, seen int64, wanted int32, counts ...int32) {
		if seen != metadata.Generation || slices.ContainsFunc(counts, func(count int32) bool { return count != wanted }) {
			o.unfinished = append(o.unfinished, fmt.Sprintf("%s %s wants %d pods; present, updated and available are %v", kind, metadata.Name, wanted, counts))
		}
	}
	apps := plane.client.AppsV1()
	deployments, deploymentsErr := apps.Deployments(string(s)).List(ctx, everything)
	statefulSets, statefulSetsErr := apps.StatefulSets(string(s)).List(ctx, everything)
	daemonSets, daemonSetsErr := apps.DaemonSets(string(s)).List(ctx, everything)
	jobs, jobsErr := plane.client.BatchV1().Jobs(string(s)).List(ctx, everything)
	if err := errors.Join(deploymentsErr, statefulSetsErr, daemonSetsErr, jobsErr); err != nil {
		return err
	}
	for _, w := range deployments.Items {
		rollout("Deployment", w.ObjectMeta, w.Status.ObservedGeneration, *w.Spec.Replicas, w.Status.Replicas, w.Status.UpdatedReplicas, w.Status.AvailableReplicas)
		for _, condition := range w.Status.Conditions {
			o.remark("Deployment %s: %s", w.Name, condition.Message)
		}
	}
	for _, w := range statefulSets.Items {
		rollout("StatefulSet", w.ObjectMeta, w.Status.ObservedGeneration, *w.Spec.Replicas, w.Status.Replicas, w.Status.UpdatedReplicas, w.Status.AvailableReplicas)
	}
	for _, w := range daemonSets.Items {
		rollout("DaemonSet", w.ObjectMeta, w.Status.ObservedGeneration, w.Status.DesiredNumberScheduled,
			w.Status.CurrentNumberScheduled, w.Status.UpdatedNumberScheduled, w.Status.NumberAvailable)
	}
	for _, job := range jobs.Items {
		if !slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == batchv1.JobComplete }) {
			o.unfinished = append(o.unfinished, "Job "+job.Name+" is not complete")
		}
	}
	return nil
}

// observeObstacles adds what the scheduler and the controllers say of all that is still waiting.
func (s sandbox) observeObstacles(ctx context.Context, o *observation) error {
	core := plane.client.CoreV1()
	pods, podsErr := core.Pods(string(s)).List(ctx, everything)
	claims, claimsErr := core.PersistentVolumeClaims(string(s)).List(ctx, everything)
	events, eventsErr := core.Events(string(s)).List(ctx, everything)
	// A fixture that needs a Namespace of its own gives it this name.
	refusals, refusalsErr := core.Events(string(s)+"-apps").List(ctx, metav1.ListOptions{FieldSelector: "reason=FailedCreate"})
	if err := errors.Join(podsErr, claimsErr, eventsErr, refusalsErr); err != nil {
		return err
	}
	for _, event := range refusals.Items {
		o.remark("%s %s: %s", event.InvolvedObject.Kind, event.InvolvedObject.Name, event.Message)
	}
	var kept []string
	for _, claim := range claims.Items {
		if claim.DeletionTimestamp == nil {
			kept = append(kept, claim.Name)
		}
	}
	o.remark("the claims are %v", kept)
	for _, pod := range pods.Items {
		for _, condition := range pod.Status.Conditions {
			if condition.Reason == corev1.PodReasonUnschedulable {
				o.remark("Pod %s: %s", pod.Name, condition.Message)
			}
		}
	}
	for _, event := range events.Items {
		pending := slices.ContainsFunc(claims.Items, func(claim corev1.PersistentVolumeClaim) bool {
			return claim.UID == event.InvolvedObject.UID && claim.Status.Phase == corev1.ClaimPending
		})
		if pending || event.Reason == "FailedCreate" && len(o.unfinished) > 0 {
			o.remark("%s %s: %s", event.InvolvedObject.Kind, event.InvolvedObject.Name, event.Message)
		}
	}
	return nil
}

func (s sandbox) observeEndpoints(ctx context.Context, o *observation) error {
	all, err := plane.client.DiscoveryV1().EndpointSlices(string(s)).List(ctx, everything)
	if err != nil {
		return err
	}
	served := map[string]bool{}
	for _, slice := range all.Items {
		service := slice.Labels[discoveryv1.LabelServiceName]
		served[service] = served[service] || len(slice.Ports) > 0 && len(slice.Endpoints) > 0
	}
	for service, has := range served {
		if !has {
			o.remark("Service %s has no endpoint", service)
		}
	}
	return nil
}

func (s sandbox) observeConfigMaps(ctx context.Context, o *observation) error {
	all, err := plane.client.CoreV1().ConfigMaps(string(s)).List(ctx, metav1.ListOptions{FieldSelector: "metadata.name!=kube-root-ca.crt"})
	if err != nil {
		return err
	}
	o.remark("the number of ConfigMaps is %d", len(all.Items))
	for _, configMap := range all.Items {
		o.remark("ConfigMap %s holds %v", configMap.Name, slices.Sorted(maps.Keys(configMap.Data)))
	}
	return nil
}
