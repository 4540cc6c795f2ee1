package analyze

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

var builtInNamespaces = []string{"default", "kube-system", "kube-public", "kube-node-lease"}

// addLateNamespace adds a Namespace that Helm creates too late: after an object in it, or after it has stored the
// release there. Argo CD moves a Namespace ahead of its contents, and kubectl accepts one that exists.
func (a *analyzer) addLateNamespace(item *timeline.Item) {
	if item.Run.Release.Deployer != model.Helm || !item.Run.Declared {
		return
	}
	if item.Is("Namespace") {
		if !item.Run.Release.TakesOwnership && item.Name != "" && item.Name == cmp.Or(item.Run.Release.RecordNamespace, item.Run.Release.Namespace) && item.Phase == timeline.PhaseRegular && a.Versions(item.Key())[0] == item {
			a.found.LateNamespaces = append(a.found.LateNamespaces, facts.LateNamespace{Object: item.Ref(), Step: item.Run.Info, Namespace: item.Ref()})
		}
		return
	}
	made := a.Versions(timeline.BuiltInKey("Namespace", "", item.Namespace))
	if len(made) == 0 || made[0].AppliedAt < item.AppliedAt || made[0].Run.UnorderedWith(item.Run) || !made[0].Run.Declared ||
		slices.Contains(builtInNamespaces, item.Namespace) ||
		slices.ContainsFunc(a.Runs()[:item.Step+1], func(s *timeline.Run) bool { return s.Release.Namespace == item.Namespace }) {
		return
	}
	// Helm stops at the first such object, so one fact for each Namespace is enough.
	if !slices.ContainsFunc(a.found.LateNamespaces, func(late facts.LateNamespace) bool { return late.Namespace == made[0].Ref() }) {
		a.found.LateNamespaces = append(a.found.LateNamespaces, facts.LateNamespace{Object: item.Ref(), Step: item.Run.Info, Namespace: made[0].Ref()})
	}
}
