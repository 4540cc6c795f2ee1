package analyze

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// The values of facts.Need.State.
const (
	needLate     = "late"
	needDeleted  = "deleted"
	needNoKey    = "no-key"
	needAbsent   = "absent"
	needCircular = "circular"
)

// addNeeds adds each object that a workload's pods need and that does not exist before the wait for them ends.
func (a *analyzer) addNeeds(item *timeline.Item) {
	if !item.StartsPods() {
		return
	}
	reported := map[[2]string]bool{}
	report := func(need facts.Need) {
		if object := [2]string{need.Kind, need.Name}; need.State != "" && !reported[object] {
			reported[object] = true
			need.Object, need.Step, need.AwaitedPods = item.Ref(), item.Run.Info, item.AwaitedPods()
			a.found.Needs = append(a.found.Needs, need)
		}
	}
	for _, reference := range item.Workload.References {
		if !suppliedByCluster(reference) {
			report(a.needOf(item, reference))
		}
	}
	report(a.classNeed(item, "PriorityClass", "priorityClassName"))
	report(a.classNeed(item, "RuntimeClass", "runtimeClassName"))
	report(a.pullNeed(item))
	report(a.circularNeed(item))
	for _, need := range a.inferredNeeds(item) {
		report(need)
	}
}

// classNeed returns a need with a State if the pods name a PriorityClass or RuntimeClass that is applied too late.
func (a *analyzer) classNeed(item *timeline.Item, kind, field string) facts.Need {
	name := item.Workload.Spec.Get(field)
	classes := slices.DeleteFunc(slices.Clone(a.OfKind(kind)), func(class *timeline.Item) bool { return class.Name != name.Text() })
	if len(classes) == 0 || classes[0].AppliedAt < item.AppliedAt || slices.ContainsFunc(classes, item.GetsInTime) {
		return facts.Need{}
	}
	return facts.Need{Path: name.Path, Kind: classes[0].Kind, Name: name.Text(), State: needLate, Provider: []facts.Ref{classes[0].Ref()}}
}

func suppliedByCluster(r manifest.Reference) bool {
	return r.Kind == "ServiceAccount" && r.Name == "default" || r.Kind == "ConfigMap" && r.Name == "kube-root-ca.crt"
}

// needOf returns why a reference is not satisfied, or a need without a State if it is.
func (a *analyzer) needOf(item *timeline.Item, reference manifest.Reference) facts.Need {
	need := facts.Need{Path: reference.Path, Kind: reference.Kind, Name: reference.Name, State: needAbsent}
	var provider *timeline.Item
	for _, version := range a.Versions(timeline.BuiltInKey(reference.Kind, item.Namespace, reference.Name)) {
		hasKey := reference.Key == ""
		if !hasKey {
			_, hasKey = version.Data()[reference.Key]
		}
		switch {
		case item.GetsInTime(version) && hasKey:
			return facts.Need{}
		case item.GetsInTime(version):
			need.State, need.Key, provider = needNoKey, reference.Key, version
		case version.AppliedAt > item.AppliedAt && hasKey && need.State != needLate && (need.State != needDeleted || version.Run == item.Run) && version.Run.Declared == item.Run.Declared:
			need.State, provider = needLate, version
		case version.AppliedAt < item.AppliedAt && version.Phase != timeline.PhaseRegular && version.DeletedAt != 0 && need.State == needAbsent:
			need.State, provider = needDeleted, version
		}
	}
	if need.State == needAbsent || need.State == needNoKey {
		if creator := a.creatorOf(item, reference); creator != nil && createsInTime(item, creator) {
			return facts.Need{}
		} else if creator != nil {
			need.State, need.Inferred, provider = needLate, "it seems to make "+reference.Name, creator
		} else {
			need.ChartMadeName, need.SuppliedElsewhere = isChartMadeName(item, reference.Name), a.suppliedElsewhere(item, reference, provider)
		}
	}
	if provider != nil {
		need.Provider = []facts.Ref{provider.Ref()}
	}
	return need
}

// createsInTime reports whether a Job or custom resource is applied before the wait for the item ends.
func createsInTime(item, creator *timeline.Item) bool {
	return creator.AppliedAt < item.Deadline() || creator.Run.UnorderedWith(item.Run)
}
