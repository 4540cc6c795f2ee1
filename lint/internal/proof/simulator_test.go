//go:build proof && linux

package proof

import (
	"context"
	"fmt"
	"log"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/retry"
)

// simulate plays all that is not real: the kubelets, a volume provisioner, a load balancer and the webhooks' servers.
func (p *controlPlane) simulate(ctx context.Context) error {
	k := &kubelet{controlPlane: p}
	follow(ctx, p, "pods", &corev1.Pod{}, k.sync)
	follow(ctx, p, "persistentvolumeclaims", &corev1.PersistentVolumeClaim{}, p.provision)
	follow(ctx, p, "services", &corev1.Service{}, p.balance)
	if err := p.setDefaultClass(ctx, string(storagev1.VolumeBindingWaitForFirstConsumer)); err != nil {
		return err
	}
	return p.serveWebhooks(ctx)
}

// follow calls handle for each new state of each object of a core resource.
func follow[T runtime.Object](ctx context.Context, p *controlPlane, resource string, kind T, handle func(context.Context, T) error) {
	react := func(object T) {
		// After a conflict a newer state is on its way.
		err := handle(ctx, object)
		if err != nil && ctx.Err() == nil && !apierrors.IsNotFound(err) && !apierrors.IsAlreadyExists(err) && !apierrors.IsConflict(err) {
			log.Printf("simulating %s: %v", resource, err)
		}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(p.client.CoreV1().RESTClient(), resource, metav1.NamespaceAll, fields.Everything()),
		ObjectType:    kind,
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(object any) { go react(object.(T).DeepCopyObject().(T)) },
			UpdateFunc: func(_, object any) { go react(object.(T).DeepCopyObject().(T)) },
		},
	})
	go informer.RunWithContext(ctx)
}

// kubelet runs nothing and judges nothing. A scheduled pod gets ready or, if it is meant to end, succeeds.
type kubelet struct {
	*controlPlane
	started   sync.Map
	addresses atomic.Uint32
}

func (k *kubelet) sync(ctx context.Context, pod *corev1.Pod) error {
	pods := k.client.CoreV1().Pods(pod.Namespace)
	if pod.Spec.NodeName == "" {
		return nil
	}
	if pod.DeletionTimestamp != nil {
		return pods.Delete(ctx, pod.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(pod.UID))})
	}
	if _, again := k.started.LoadOrStore(pod.UID, true); again {
		return nil
	}
	time.Sleep(startTime(pod))
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		current, err := pods.Get(ctx, pod.Name, metav1.GetOptions{})
		if err != nil || current.UID != pod.UID {
			return err
		}
		k.report(current)
		_, err = pods.UpdateStatus(ctx, current, metav1.UpdateOptions{})
		return err
	})
}

func startTime(pod *corev1.Pod) time.Duration {
	seconds := int32(1)
	for _, container := range pod.Spec.Containers {
		if probe := container.ReadinessProbe; probe != nil {
			seconds = max(seconds, probe.InitialDelaySeconds)
		}
	}
	return time.Duration(seconds) * time.Second
}

func (k *kubelet) report(pod *corev1.Pod) {
	phase, ready := corev1.PodRunning, corev1.ConditionTrue
	if pod.Spec.RestartPolicy != corev1.RestartPolicyAlways {
		phase, ready = corev1.PodSucceeded, corev1.ConditionFalse
	}
	// The range is reserved for tests, and nothing connects to it: see serveWebhooks.
	number := k.addresses.Add(1)
	pod.Status.Phase, pod.Status.PodIP = phase, fmt.Sprintf("198.18.%d.%d", number/256, number%256)
	pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: corev1.PodReady, Status: ready, LastTransitionTime: metav1.Now()})
}

const provisioner = "proof.example.com"

// provision makes a volume once the real controller asks for one.
func (p *controlPlane) provision(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	if claim.Annotations["volume.kubernetes.io/storage-provisioner"] != provisioner || claim.Spec.VolumeName != "" {
		return nil
	}
	name := string(claim.UID)
	_, err := p.client.CoreV1().PersistentVolumes().Create(ctx, &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: corev1.PersistentVolumeSpec{
			AccessModes: claim.Spec.AccessModes, Capacity: claim.Spec.Resources.Requests, StorageClassName: *claim.Spec.StorageClassName,
			ClaimRef:               &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: provisioner, VolumeHandle: name}},
		},
	}, metav1.CreateOptions{})
	return err
}

// setDefaultClass replaces the default storage class by one with a binding mode, or by "none".
func (p *controlPlane) setDefaultClass(ctx context.Context, binding string) error {
	classes := p.client.StorageV1().StorageClasses()
	if err := classes.DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{}); err != nil || binding == "none" {
		return err
	}
	_, err := classes.Create(ctx, &storagev1.StorageClass{
		ObjectMeta:  metav1.ObjectMeta{Name: "standard", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}},
		Provisioner: provisioner, VolumeBindingMode: new(storagev1.VolumeBindingMode(binding)),
	}, metav1.CreateOptions{})
	return err
}

func (p *controlPlane) balance(ctx context.Context, service *corev1.Service) error {
	_, balanced := p.balanced.Load(service.Namespace)
	if !balanced || service.Spec.Type != corev1.ServiceTypeLoadBalancer || len(service.Status.LoadBalancer.Ingress) > 0 {
		return nil
	}
	service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "192.0.2.1"}}
	_, err := p.client.CoreV1().Services(service.Namespace).UpdateStatus(ctx, service, metav1.UpdateOptions{})
	return err
}
