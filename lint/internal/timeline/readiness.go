package timeline

import (
	"cmp"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// The values of facts.AwaitedPods.Awaited.
const (
	awaitedAll  = "all"
	awaitedSome = "some"
	awaitedNone = "none"
)

// Replicas is the number of pods that a workload starts when it is applied. It is 1 for a DaemonSet and at most 1 for
// a Job. If spec.replicas is unset, an autoscaler's minReplicas counts.
func (i *Item) Replicas() int {
	// An autoscaler may still be to come while the step is laid out.
	if i.Run.End == 0 {
		return i.countReplicas()
	}
	if i.replicas == nil {
		i.replicas = new(i.countReplicas())
	}
	return *i.replicas
}

func (i *Item) countReplicas() int {
	spec := i.Get("spec")
	switch i.Kind {
	case "CronJob":
		return 0
	case "Job":
		if spec.Get("suspend").True() {
			return 0
		}
		return min(spec.Get("parallelism").Int(1), 1)
	case "Pod", "DaemonSet":
		return 1
	}
	if !spec.Get("replicas").Set() {
		for _, other := range i.Run.OfKind("HorizontalPodAutoscaler") {
			if other.Get("spec", "scaleTargetRef", "name").Text() == i.Name {
				return other.Get("spec", "minReplicas").Int(1)
			}
		}
	}
	return spec.Get("replicas").Int(1)
}

// Paused reports whether the item is a paused Deployment.
func (i *Item) Paused() bool {
	spec, _ := i.Body["spec"].(map[string]any)
	return i.Kind == "Deployment" && manifest.Field{Value: spec["paused"]}.True()
}

func (i *Item) strategy() manifest.Field {
	if i.Kind == "Deployment" {
		return i.Get("spec", "strategy")
	}
	return i.Get("spec", "updateStrategy")
}

// StrategyType says how a workload replaces its pods.
func (i *Item) StrategyType() string { return cmp.Or(i.strategy().Get("type").Text(), "RollingUpdate") }

// maxUnavailable is the number of a Deployment's pods that a rolling update may take away first.
// A percentage rounds down, but the controller allows one if it may not surge either.
func (i *Item) maxUnavailable() int {
	replicas, rolling := i.Replicas(), i.strategy().Get("rollingUpdate")
	unavailable := manifest.Scaled(rolling.Get("maxUnavailable"), "25%", replicas, false)
	if unavailable == 0 && manifest.Scaled(rolling.Get("maxSurge"), "25%", replicas, true) == 0 {
		unavailable = 1
	}
	return min(unavailable, replicas)
}

// Surges reports whether a rolling update needs a new pod to be ready before it deletes any old one.
func (i *Item) Surges() bool {
	if i.StrategyType() != "RollingUpdate" || i.Replicas() == 0 {
		return false
	}
	switch i.Kind {
	case "Deployment":
		return i.maxUnavailable() == 0
	case "DaemonSet":
		return manifest.Scaled(i.strategy().Get("rollingUpdate", "maxSurge"), "0", 1, true) > 0
	}
	return false
}

// ReplacesPods reports whether the item's pod template differs from that of the version before.
func (i *Item) ReplacesPods() bool {
	if i.Previous == nil || i.Unchanged() || i.Previous.Workload == nil {
		return false
	}
	before := i.Previous.Workload.Template.Value
	_, differs := manifest.FirstDifference(before, before, i.Workload.Template.Value)
	return differs
}

// HasDowntime reports whether applying the item leaves the workload without a ready pod for a while.
func (i *Item) HasDowntime() bool {
	if !i.ReplacesPods() || i.StrategyType() == "OnDelete" {
		return false
	}
	if i.Kind == "Deployment" {
		return i.StrategyType() == "Recreate" || i.maxUnavailable() == i.Replicas()
	}
	return i.Kind == "StatefulSet" && i.Replicas() == 1
}

// awaitedPods says how many of a workload's pods must be ready to end its step's wait.
func (t *Timeline) awaitedPods(item *Item) facts.AwaitedPods {
	wait, wanted := item.Run.Info.Wait, item.Replicas()
	if item.Kind == "DaemonSet" {
		wanted = t.Cluster.Nodes
	}
	mayBeUnready, onDelete := 0, item.StrategyType() == "OnDelete"
	switch {
	case item.Replicas() == 0, item.Paused(), onDelete && !isAwaitedOnDelete(item.Kind, wait):
		return facts.AwaitedPods{Awaited: awaitedNone}
	case item.Kind == "Job" && wait != WaitHealth:
		if item.Run.Release.WaitForJobs {
			t.Noted |= helmver.WaitsForJobs
		}
		// The server defaults completions only if parallelism is unset too, and without them Helm 3 sees nothing to wait for.
		isOpenEnded := wait == WaitLegacy && item.Get("spec", "parallelism").Set() && !item.Get("spec", "completions").Set()
		if !item.Run.Release.WaitForJobs || !t.Helm.Has(helmver.WaitsForJobs) || isOpenEnded {
			return facts.AwaitedPods{Awaited: awaitedNone}
		}
	case wait != WaitLegacy:
	case item.Kind == "Deployment" && item.StrategyType() == "RollingUpdate":
		mayBeUnready = item.maxUnavailable()
	case item.Kind == "DaemonSet":
		unavailable := item.strategy().Get("rollingUpdate", "maxUnavailable")
		mayBeUnready = manifest.Scaled(unavailable, "1", max(wanted, 1), true)
		if wanted == 0 && mayBeUnready > 0 && unavailable.Text() != "100%" {
			return facts.AwaitedPods{Awaited: awaitedSome}
		}
	}
	switch {
	case mayBeUnready == 0:
		return facts.AwaitedPods{Awaited: awaitedAll, Pods: max(wanted, 1)}
	case mayBeUnready < wanted:
		return facts.AwaitedPods{Awaited: awaitedSome, Pods: wanted - mayBeUnready}
	}
	return facts.AwaitedPods{Awaited: awaitedNone}
}

// isAwaitedOnDelete reports whether a kind of wait needs ready pods of a workload with the strategy OnDelete.
func isAwaitedOnDelete(kind, wait string) bool {
	if kind == "StatefulSet" {
		return wait == WaitHealth
	}
	return wait == WaitWatcher
}

// AwaitedPods says how many of a workload's pods the deployer waits for.
func (i *Item) AwaitedPods() facts.AwaitedPods {
	return facts.AwaitedPods{Awaited: cmp.Or(i.awaited.Awaited, awaitedNone), Pods: i.awaited.Pods}
}

// StartsPods reports whether applying a workload creates pods.
func (i *Item) StartsPods() bool { return i.Replicas() > 0 && !i.Paused() }
