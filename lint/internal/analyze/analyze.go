// Package analyze establishes the facts that the rules judge, from a timeline.
package analyze

import (
	"cmp"
	"reflect"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// analyzer gathers the facts about one timeline.
type analyzer struct {
	*timeline.Timeline
	found facts.Input
	// repelling holds the workloads with a required anti-affinity.
	repelling []*timeline.Item
	// labelled holds the workloads by each label of their pods.
	labelled map[podLabel][]*timeline.Item
	// selectedBy holds, for a workload, the Services of its step that select it.
	selectedBy map[*timeline.Item][]*timeline.Item
}

func newAnalyzer(t *timeline.Timeline) *analyzer {
	a := &analyzer{Timeline: t, labelled: map[podLabel][]*timeline.Item{}, selectedBy: map[*timeline.Item][]*timeline.Item{}}
	for _, item := range t.Workloads() {
		if len(antiAffinityOf(item)) > 0 {
			a.repelling = append(a.repelling, item)
		}
		for key, value := range item.Workload.Labels {
			a.labelled[podLabel{key, value}] = append(a.labelled[podLabel{key, value}], item)
		}
	}
	a.linkServices()
	return a
}

// Facts returns the rules' input, without the objects themselves and without the facts about rendering and values.
func Facts(t *timeline.Timeline) facts.Input {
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
		a.found.Dropped = append(a.found.Dropped, facts.Dropped{Object: item.Ref(), Hook: *item.Document.Hook.Unknown})
	}
	for _, c := range t.Collisions {
		a.found.Collisions = append(a.found.Collisions, facts.Collision{
			Object: c.Item.Ref(), Step: c.Item.Run.Info, Other: c.Existing.Ref(), SameStep: c.Existing.Run == c.Item.Run,
			Identical: reflect.DeepEqual(c.Item.Body, c.Existing.Body), Existed: c.InEarlierRevision,
		})
	}
	for _, item := range t.Items() {
		a.establish(item)
	}
	a.establishWebhooks()
	return a.found
}

// Objects returns every applied object with its body, in the order of applying.
func Objects(t *timeline.Timeline) []facts.Object {
	var objects []facts.Object
	for _, item := range t.Items() {
		objects = append(objects, facts.Object{Object: item.Ref(), Step: item.Run.Info, Body: item.Body})
	}
	return objects
}

// establish adds the facts about one item. What holds of the object itself is said once.
func (a *analyzer) establish(item *timeline.Item) {
	if item.Run.Declared && item.Workload != nil {
		a.establishRollout(item)
	}
	a.establishChanges(item)
	if item.Unchanged() {
		return
	}
	a.establishObject(item)
	a.establishNamespace(item)
	switch {
	case item.Workload != nil:
		a.establishPod(item)
		a.establishUnstartable(item)
		a.establishRecreation(item)
		a.establishNeeds(item)
		a.establishRivalries(item)
		a.establishClaimTemplates(item)
	case item.Is("Service"), item.Is("Ingress"):
		a.establishService(item)
	case item.Is("PersistentVolumeClaim"):
		a.establishClaim(item)
	}
}
