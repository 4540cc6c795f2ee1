package plan

import (
	"cmp"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// The values of facts.Step.Wait.
const (
	waitNone    = "none"
	waitLegacy  = "legacy"
	waitWatcher = "watcher"
	waitHealth  = "health"
)

// The values of facts.AwaitedPods.Awaited.
const (
	awaitedAll  = "all"
	awaitedSome = "some"
	awaitedNone = "none"
)

// replicas is the number of pods that a workload starts when it is applied; 1 for a DaemonSet.
func (p *Plan) replicas(item *Item) int {
	spec := item.Get("spec")
	switch item.Kind {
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
		for _, other := range item.step.ofKind("HorizontalPodAutoscaler") {
			if other.Get("spec", "scaleTargetRef", "name").Text() == item.Name {
				return other.Get("spec", "minReplicas").Int(1)
			}
		}
	}
	return spec.Get("replicas").Int(1)
}

func (i *Item) paused() bool { return i.Kind == "Deployment" && i.Get("spec", "paused").True() }

func (i *Item) strategy() manifest.Field {
	if i.Kind == "Deployment" {
		return i.Get("spec", "strategy")
	}
	return i.Get("spec", "updateStrategy")
}

func (i *Item) strategyType() string { return cmp.Or(i.strategy().Get("type").Text(), "RollingUpdate") }

// maxUnavailable is the number of a Deployment's pods that a rolling update may take away first.
// A percentage rounds down, but the controller allows one if it may not surge either.
func (p *Plan) maxUnavailable(item *Item) int {
	replicas, rolling := p.replicas(item), item.strategy().Get("rollingUpdate")
	unavailable := manifest.Scaled(rolling.Get("maxUnavailable"), "25%", replicas, false)
	if unavailable == 0 && manifest.Scaled(rolling.Get("maxSurge"), "25%", replicas, true) == 0 {
		unavailable = 1
	}
	return min(unavailable, replicas)
}

// surges reports whether an update needs a new pod to be ready before any old one goes.
func (p *Plan) surges(item *Item) bool {
	if item.strategyType() != "RollingUpdate" || p.replicas(item) == 0 {
		return false
	}
	switch item.Kind {
	case "Deployment":
		return p.maxUnavailable(item) == 0
	case "DaemonSet":
		return manifest.Scaled(item.strategy().Get("rollingUpdate", "maxSurge"), "0", 1, true) > 0
	}
	return false
}

// replacesPods reports whether the item's pod template differs from that of the version before.
func (i *Item) replacesPods() bool {
	if i.previous == nil || i.repeats() || i.previous.Workload == nil {
		return false
	}
	before := i.previous.Workload.Template.Value
	_, differs := manifest.FirstDifference(before, before, i.Workload.Template.Value)
	return differs
}

// restarts reports whether applying the item leaves it without a ready pod for a while.
func (p *Plan) restarts(item *Item) bool {
	if !item.replacesPods() || item.strategyType() == "OnDelete" {
		return false
	}
	if item.Kind == "Deployment" {
		return item.strategyType() == "Recreate" || p.maxUnavailable(item) == p.replicas(item)
	}
	return item.Kind == "StatefulSet" && p.replicas(item) == 1
}

// awaitedPods says how many of a workload's pods must be ready to end its step's wait.
func (p *Plan) awaitedPods(item *Item) facts.AwaitedPods {
	wait, wanted := item.step.facts.Wait, p.replicas(item)
	if item.Kind == "DaemonSet" {
		wanted = p.Cluster.Nodes
	}
	spared, onDelete := 0, item.strategyType() == "OnDelete"
	switch {
	case p.replicas(item) == 0, item.paused(), onDelete && (item.Kind == "StatefulSet" || wait != waitWatcher):
		return facts.AwaitedPods{Awaited: awaitedNone}
	case item.Kind == "Job" && wait != waitHealth:
		if item.step.Release.WaitForJobs {
			p.Noted |= helmver.WaitsForJobs
		}
		if !item.step.Release.WaitForJobs || !p.Helm.Has(helmver.WaitsForJobs) {
			return facts.AwaitedPods{Awaited: awaitedNone}
		}
	case wait != waitLegacy:
	case item.Kind == "Deployment" && item.strategyType() == "RollingUpdate":
		spared = p.maxUnavailable(item)
	case item.Kind == "DaemonSet":
		unavailable := item.strategy().Get("rollingUpdate", "maxUnavailable")
		spared = manifest.Scaled(unavailable, "1", max(wanted, 1), true)
		if wanted == 0 && spared > 0 && unavailable.Text() != "100%" {
			return facts.AwaitedPods{Awaited: awaitedSome}
		}
	}
	switch {
	case spared == 0:
		return facts.AwaitedPods{Awaited: awaitedAll, Pods: max(wanted, 1)}
	case spared < wanted:
		return facts.AwaitedPods{Awaited: awaitedSome, Pods: wanted - spared}
	}
	return facts.AwaitedPods{Awaited: awaitedNone}
}

func (i *Item) gateFacts() facts.AwaitedPods {
	return facts.AwaitedPods{Awaited: cmp.Or(i.awaited.Awaited, awaitedNone), Pods: i.awaited.Pods}
}

// starts reports whether applying a workload makes pods.
func (p *Plan) starts(item *Item) bool { return p.replicas(item) > 0 && !item.paused() }
