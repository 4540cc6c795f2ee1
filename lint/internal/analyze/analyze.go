package analyze

import (
	"cmp"
	"reflect"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// analyzer gathers the facts about one case.
type analyzer struct {
	*cluster.State
	found facts.Input
	// withAntiAffinity holds the workloads with a required anti-affinity.
	withAntiAffinity []*timeline.Item
	// withHostPorts holds those with a host port, and placements what decides the nodes of each.
	withHostPorts []*timeline.Item
	placements    map[*timeline.Item]string
	// byPodLabel holds the workloads by each label of their pods.
	byPodLabel map[podLabel][]*timeline.Item
	// selectedBy holds, for a workload, the Services of its step that select it.
	selectedBy map[*timeline.Item][]*timeline.Item
	// waits caches blockers, which the search for cycles asks for many times.
	waits      map[*timeline.Item][]blocker
	admissions map[*timeline.Item]apiserver.Admission
}

func newAnalyzer(t *cluster.State) *analyzer {
	a := &analyzer{
		State: t, byPodLabel: map[podLabel][]*timeline.Item{}, selectedBy: map[*timeline.Item][]*timeline.Item{},
		waits: map[*timeline.Item][]blocker{}, admissions: map[*timeline.Item]apiserver.Admission{},
		placements: map[*timeline.Item]string{},
	}
	for _, item := range t.Workloads() {
		if len(antiAffinityOf(item)) > 0 {
			a.withAntiAffinity = append(a.withAntiAffinity, item)
		}
		if len(item.Workload.HostPorts) > 0 {
			a.withHostPorts = append(a.withHostPorts, item)
		}
		for key, value := range item.Workload.Labels {
			a.byPodLabel[podLabel{key, value}] = append(a.byPodLabel[podLabel{key, value}], item)
		}
	}
	a.linkServices()
	return a
}

// Facts returns the rules' input, without the objects themselves and without the facts about rendering and values.
func Facts(t *cluster.State) facts.Input {
	a := newAnalyzer(t)
	a.found = facts.Input{
		Version: facts.Version,
		Helm:    facts.Helm{Version: t.Helm.String(), ServerSideApply: t.Helm.Has(helmver.ServerSideApply)},
		Cluster: facts.Cluster{
			KubeMinor: t.Kube.Minor, Nodes: t.Cluster.Nodes,
			LoadBalancer:   cmp.Or(string(t.Cluster.LoadBalancer), "unknown"),
			StorageBinding: cmp.Or(string(t.Cluster.StorageBinding), "unknown"),
		},
	}
	for _, item := range t.DroppedHooks {
		annotation, event := item.UnknownHook()
		a.found.DroppedHooks = append(a.found.DroppedHooks, facts.DroppedHook{Object: item.Ref(), Annotation: annotation, Hook: event, Absent: len(t.Versions(item.Key())) == 0})
	}
	for _, collision := range t.Collisions {
		a.addCollision(collision)
	}
	for _, item := range t.Items() {
		if !item.Run.IsRunning() {
			a.addItemFacts(item)
		}
	}
	for _, hook := range t.OtherHooks {
		if !hook.Run.IsRunning() {
			a.addValidity(hook)
		}
	}
	a.addWebhooks()
	a.addUnmadeSecrets()
	a.addBrokenReferences()
	for _, deletion := range t.Deletions {
		if !deletion.Run.IsRunning() {
			a.addDeletion(deletion)
			a.addOrphans(deletion)
		}
	}
	for _, run := range t.Runs() {
		if run.Release.Change == model.Removed {
			a.addUninstallAdmissions(run)
		}
	}
	a.addStaleCRDs()
	a.addUnsynced()
	a.addLaterCommands()
	return a.found
}

func (a *analyzer) addCollision(c cluster.Collision) {
	collision := facts.Collision{
		Object: c.Item.Ref(), Step: c.Item.Run.Info, Other: c.Existing.Ref(), SameStep: c.Existing.Run == c.Item.Run,
		Identical: reflect.DeepEqual(c.Item.Body, c.Existing.Body), Existed: c.InEarlierRevision, Refused: c.Refused,
		Unordered: c.Item.Run.UnorderedWith(c.Existing.Run), Owner: "other", OwnerNamespace: c.Existing.Run.Release.Namespace,
	}
	if c.Existing.Phase == timeline.PhaseExisting {
		owner := cluster.OwnerOf(c.Existing)
		if collision.OwnerNamespace = owner.Namespace; owner.Name == "" {
			collision.Owner = "none"
		}
	} else if c.Item.Run.SameRelease(c.Existing.Run) {
		collision.Owner = "own"
	}
	a.found.Collisions = append(a.found.Collisions, collision)
	// A server-side apply updates a hook that is left over.
	if c.Item.IsHook() && collision.Owner == "own" && !collision.SameStep && collision.Step.ServerSide {
		a.addRefusedUpdate(c.Item, c.Existing)
	}
}

// refs names some items, and leaves out those that are nil.
func refs(items ...*timeline.Item) []facts.Ref {
	var named []facts.Ref
	for _, item := range items {
		if item != nil {
			named = append(named, item.Ref())
		}
	}
	return named
}

// Objects returns some items with their bodies. If isWanted is set, it chooses among them.
func Objects(items []*timeline.Item, isWanted func(kind string, step facts.Step) bool) []facts.Object {
	objects := make([]facts.Object, 0, len(items)/2)
	for _, item := range items {
		step := item.StepFacts()
		if isWanted != nil && !isWanted(item.Kind, step) {
			continue
		}
		body := item.Body
		if item.Phase == timeline.PhaseCRDs {
			body = item.WithoutSchemas()
		}
		objects = append(objects, facts.Object{Object: item.Ref(), Step: step, Body: body})
	}
	return objects
}

// isDescribedEarlier reports whether an upgrade leaves an object unchanged. Such an object is described only once,
// which in a change is now if it belongs to a chart's release.
func isDescribedEarlier(item *timeline.Item) bool {
	release := item.Run.Release
	return item.Unchanged() && release.Change != model.Repeated && (release.Change != model.Upgraded || release.IsPlain())
}

// addItemFacts adds the facts about one item.
func (a *analyzer) addItemFacts(item *timeline.Item) {
	if item.Run.Declared && item.Workload != nil {
		a.addRollout(item)
	}
	a.addRefusedUpdate(item, item.Previous)
	a.addConflicts(item)
	a.addReset(item)
	a.addDrift(item)
	a.addBrokenCalls(item)
	if isDescribedEarlier(item) {
		a.addPrunedNeeds(item)
		return
	}
	a.addValidity(item)
	a.addProjectDenial(item)
	a.addLateNamespace(item)
	a.addDangling(item)
	a.addUnusedSecret(item)
	switch {
	case item.Workload != nil:
		a.addPod(item)
		a.addUnstartable(item)
		a.addSwitchToRecreate(item)
		a.addNeeds(item)
		a.addContention(item)
		a.addClaimTemplates(item)
		a.addUnmounted(item)
		a.addScriptSlips(item)
		a.addFailedHook(item)
	case item.Is("ConfigMap"):
		a.addScriptSlips(item)
	case !item.BuiltIn():
		a.addControllerNeed(item)
		a.addFinalized(item)
	case item.Is("Secret"):
		a.addChangedSecrets(item)
	case item.Is("Service"), item.Is("Ingress"):
		a.addService(item)
	case item.Is("PersistentVolumeClaim"):
		a.addClaim(item)
	}
}
