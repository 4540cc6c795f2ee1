package analyze

import (
	"cmp"
	"reflect"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// analyzer gathers the facts about one timeline.
type analyzer struct {
	*timeline.Timeline
	server *apiserver.Server
	found  facts.Input
	// withAntiAffinity holds the workloads with a required anti-affinity.
	withAntiAffinity []*timeline.Item
	// byPodLabel holds the workloads by each label of their pods.
	byPodLabel map[podLabel][]*timeline.Item
	// selectedBy holds, for a workload, the Services of its step that select it.
	selectedBy map[*timeline.Item][]*timeline.Item
	// waiting caches waitingContainers, which the search for cycles asks for many times.
	waiting    map[*timeline.Item][]waitingContainer
	admissions map[*timeline.Item]apiserver.Admission
}

func newAnalyzer(t *timeline.Timeline) *analyzer {
	a := &analyzer{
		Timeline: t, byPodLabel: map[podLabel][]*timeline.Item{}, selectedBy: map[*timeline.Item][]*timeline.Item{},
		waiting: map[*timeline.Item][]waitingContainer{}, admissions: map[*timeline.Item]apiserver.Admission{},
	}
	for _, item := range t.Workloads() {
		if len(antiAffinityOf(item)) > 0 {
			a.withAntiAffinity = append(a.withAntiAffinity, item)
		}
		for key, value := range item.Workload.Labels {
			a.byPodLabel[podLabel{key, value}] = append(a.byPodLabel[podLabel{key, value}], item)
		}
	}
	a.linkServices()
	return a
}

// Facts returns the rules' input, without the objects themselves and without the facts about rendering and values.
func Facts(t *timeline.Timeline, server *apiserver.Server) facts.Input {
	a := newAnalyzer(t)
	a.server = server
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
		a.found.DroppedHooks = append(a.found.DroppedHooks, facts.DroppedHook{Object: item.Ref(), Hook: *item.Document.Hook.Unknown})
	}
	for _, c := range t.Collisions {
		a.found.Collisions = append(a.found.Collisions, facts.Collision{
			Object: c.Item.Ref(), Step: c.Item.Run.Info, Other: c.Existing.Ref(), SameStep: c.Existing.Run == c.Item.Run,
			Identical: reflect.DeepEqual(c.Item.Body, c.Existing.Body), Existed: c.InEarlierRevision,
		})
	}
	for _, item := range t.Items() {
		a.addItemFacts(item)
	}
	for _, hook := range t.OtherHooks {
		a.addValidity(hook)
	}
	a.addWebhooks()
	return a.found
}

// Objects returns some items with their bodies.
func Objects(items []*timeline.Item) []facts.Object {
	var objects []facts.Object
	for _, item := range items {
		body := item.Body
		if item.Phase == timeline.PhaseCRDs {
			body = item.WithoutSchemas()
		}
		objects = append(objects, facts.Object{Object: item.Ref(), Step: item.StepFacts(), Body: body})
	}
	return objects
}

// addItemFacts adds the facts about one item. An object that an upgrade leaves unchanged is described only once.
func (a *analyzer) addItemFacts(item *timeline.Item) {
	if item.Run.Declared && item.Workload != nil {
		a.addRollout(item)
	}
	a.addRefusedUpdate(item)
	if item.Unchanged() {
		return
	}
	a.addValidity(item)
	a.addLateNamespace(item)
	switch {
	case item.Workload != nil:
		a.addPod(item)
		a.addUnstartable(item)
		a.addSwitchToRecreate(item)
		a.addNeeds(item)
		a.addContention(item)
		a.addClaimTemplates(item)
	case item.Is("Service"), item.Is("Ingress"):
		a.addService(item)
	case item.Is("PersistentVolumeClaim"):
		a.addClaim(item)
	}
}
