package analyze

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// The values of facts.Need.State.
const (
	needLate      = "late"
	needDeleted   = "deleted"
	needNoKey     = "no-key"
	needAbsent    = "absent"
	needCircular  = "circular"
	needNoPort    = "no-port"
	needBlocked   = "blocked"
	needForbidden = "forbidden"
	needNoToken   = "no-token"
	needExists    = "exists"
	needUnmade    = "unmade"
)

// addNeeds adds each object that a workload's pods need and that does not exist before the wait for them ends.
func (a *analyzer) addNeeds(item *timeline.Item) {
	if !item.StartsPods() {
		a.addScheduledNeeds(item)
		return
	}
	reported := map[[2]string]bool{}
	report := func(need facts.Need) {
		if object := [2]string{need.Kind, need.Name}; need.State != "" && !reported[object] {
			reported[object] = true
			a.addNeed(item, need)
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
	for _, need := range a.scriptNeeds(item) {
		report(need)
	}
}

func (a *analyzer) addNeed(item *timeline.Item, need facts.Need) {
	need.Object, need.Step, need.AwaitedPods = item.Ref(), item.Run.Info, item.AwaitedPods()
	need.Running = item.Previous != nil && !item.ReplacesPods()
	a.found.Needs = append(a.found.Needs, need)
}

// addScheduledNeeds adds what the pods of a CronJob will miss, whenever they come.
func (a *analyzer) addScheduledNeeds(item *timeline.Item) {
	if !item.Is("CronJob") || item.Get("spec", "suspend").True() {
		return
	}
	for _, reference := range item.Workload.References {
		if need := a.needOf(item, reference); need.State == needAbsent && reference.Key == "" && !suppliedByCluster(reference) &&
			len(a.Versions(timeline.BuiltInKey(reference.Kind, item.Namespace, reference.Name))) == 0 {
			a.addNeed(item, need)
		}
	}
}

// addPrunedNeeds adds what a step deletes from under a workload that it does not change.
func (a *analyzer) addPrunedNeeds(item *timeline.Item) {
	if item.Workload == nil || item.Is("Job") || len(a.Deletions) == 0 || !item.StartsPods() {
		return
	}
	for _, reference := range item.Workload.References {
		key := timeline.BuiltInKey(reference.Kind, item.Namespace, reference.Name)
		if reference.Key == "" && a.LiveAt(key, item.Run.Begin) != nil && a.LiveAt(key, item.Run.End) == nil {
			if need := a.needOf(item, reference); need.State == needDeleted {
				a.addNeed(item, need)
			}
		}
	}
}

// missed returns a need with a State if all of some versions of an object come too late for an item, or are gone.
func missed(item *timeline.Item, versions []*timeline.Item) (need facts.Need) {
	if slices.ContainsFunc(versions, item.GetsInTime) {
		return need
	}
	for _, version := range versions {
		found := facts.Need{Kind: version.Kind, Name: version.Name, Provider: refs(version)}
		if version.AppliedAt < item.PodsStartAt() && version.DeletedAt != 0 {
			need, need.State, need.Detail = found, needDeleted, string(version.DeletedFor)
		} else if comesLater(item, version) && (need.State == "" || version.Run == item.Run) {
			found.State = needLate
			return found
		}
	}
	return need
}

// comesLater reports whether a version is applied after an item, other than by an upgrade that chartguard has added.
func comesLater(item, version *timeline.Item) bool {
	return version.AppliedAt > item.AppliedAt && version.Run.Declared == item.Run.Declared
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
		case comesLater(item, version) && hasKey && need.State != needLate && (need.State != needDeleted || version.Run == item.Run):
			need.State, need.Detail, provider = needLate, "", version
		case version.AppliedAt < item.AppliedAt && version.DeletedAt != 0 && (need.State == needAbsent || need.State == needDeleted):
			need.State, need.Detail, provider = needDeleted, string(version.DeletedFor), version
		}
	}
	key := timeline.BuiltInKey(reference.Kind, item.Namespace, reference.Name)
	if need.State == needDeleted && (a.MayHave(key, provider.DeletedAt, item.Deadline(), "create", "apply") || a.isRecreated(item, reference, provider)) {
		return facts.Need{}
	}
	if need.State == needAbsent || need.State == needNoKey {
		if creator := a.creatorOf(item, reference); creator != nil && createsInTime(item, creator) {
			return facts.Need{}
		} else if creator != nil {
			need.State, need.Inferred, provider = needLate, "it seems to make "+reference.Name, creator
		} else if maker := a.formerMaker(item, reference); maker != nil && need.State == needAbsent {
			need.State, need.Detail, provider = needUnmade, secretCreatedBy(maker), maker
		} else {
			need.ChartMadeName, need.SuppliedElsewhere = isChartMadeName(item, reference.Name), a.suppliedElsewhere(item, reference, provider)
			provider = cmp.Or(provider, a.namesake(item, key))
		}
	}
	if provider != nil {
		need.Provider = []facts.Ref{provider.Ref()}
	}
	return need
}

// isRecreated reports whether a custom resource seems to make an object again, after Helm or a script has deleted it.
func (a *analyzer) isRecreated(item *timeline.Item, reference manifest.Reference, deleted *timeline.Item) bool {
	if deleted.IsHook() || deleted.DeletedFor == timeline.Uninstalled {
		return false
	}
	creator := a.creatorOf(item, reference)
	return creator != nil && creator.Workload == nil || a.operatorMayMake(reference.Name)
}

// createsInTime reports whether a Job or custom resource is applied before the wait for the item ends.
func createsInTime(item, creator *timeline.Item) bool {
	return creator.AppliedAt < item.Deadline() || creator.Run.UnorderedWith(item.Run)
}
