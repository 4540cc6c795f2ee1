package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// The values of facts.Need.State.
const (
	needLate     = "late"
	needDeleted  = "deleted"
	needNoKey    = "no-key"
	needAbsent   = "absent"
	needCircular = "circular"
)

// establishNeeds asks, of all that a workload's pods need, whether it comes before the wait for them ends.
func (p *Plan) establishNeeds(item *Item) {
	if !p.starts(item) {
		return
	}
	reported := map[[2]string]bool{}
	report := func(need facts.Need) {
		if object := [2]string{need.Kind, need.Name}; need.State != "" && !reported[object] {
			reported[object] = true
			need.Object, need.Step, need.Gate = item.Ref(), item.step.facts, item.gateFacts()
			p.Facts.Needs = append(p.Facts.Needs, need)
		}
	}
	for _, reference := range item.Workload.References {
		if !suppliedByCluster(reference) {
			report(p.needOf(item, reference))
		}
	}
	report(p.classNeed(item, "PriorityClass", "priorityClassName"))
	report(p.classNeed(item, "RuntimeClass", "runtimeClassName"))
	report(p.pullNeed(item))
	report(p.circularNeed(item))
	for _, need := range p.inferredNeeds(item) {
		report(need)
	}
}

// classNeed has a State if the pods are refused until a later class comes.
func (p *Plan) classNeed(item *Item, kind, field string) facts.Need {
	name := item.Workload.Spec.Get(field)
	classes := slices.DeleteFunc(slices.Clone(p.byKind[kind]), func(class *Item) bool { return class.Name != name.Text() })
	if len(classes) == 0 || classes[0].at < item.at || slices.ContainsFunc(classes, item.inTime) {
		return facts.Need{}
	}
	return facts.Need{Path: name.Path, Kind: classes[0].Kind, Name: name.Text(), State: needLate, Provider: []facts.Ref{classes[0].Ref()}}
}

func suppliedByCluster(r manifest.Reference) bool {
	return r.Kind == "ServiceAccount" && r.Name == "default" || r.Kind == "ConfigMap" && r.Name == "kube-root-ca.crt"
}

// deadline is the moment before which a workload's needs must be met.
func (i *Item) deadline() moment { return cmp.Or(i.gate, math.MaxInt) }

// inTime reports whether a provider exists at some moment between the start of the item's pods and its deadline.
func (i *Item) inTime(provider *Item) bool {
	if provider.step.unordered(i.step) {
		return true
	}
	replaced := provider.next != nil && provider.next.at < i.at
	return provider.at < i.deadline() && !replaced && (provider.gone == 0 || provider.gone > i.at)
}

// needOf returns a need without a State if the reference is met.
func (p *Plan) needOf(item *Item, reference manifest.Reference) facts.Need {
	need := facts.Need{Path: reference.Path, Kind: reference.Kind, Name: reference.Name, State: needAbsent}
	var provider *Item
	for _, version := range p.versions[identity{"", reference.Kind, item.Namespace, reference.Name}] {
		hasKey := reference.Key == "" || holdsKey(version, reference.Key)
		switch {
		case item.inTime(version) && hasKey:
			return facts.Need{}
		case item.inTime(version):
			need.State, need.Key, provider = needNoKey, reference.Key, version
		case version.at > item.at && hasKey && need.State != needLate && (need.State != needDeleted || version.step == item.step) && version.step.Declared == item.step.Declared:
			need.State, provider = needLate, version
		case version.at < item.at && version.phase != phaseRegular && version.gone != 0 && need.State == needAbsent:
			need.State, provider = needDeleted, version
		}
	}
	if need.State == needAbsent || need.State == needNoKey {
		if maker := p.makerOf(item, reference); maker != nil && item.inTimeToMake(maker) {
			return facts.Need{}
		} else if maker != nil {
			need.State, need.Inferred, provider = needLate, "it seems to make "+reference.Name, maker
		} else {
			need.OwnName, need.Delegated = ownName(item, reference.Name), p.delegated(item, reference, provider)
		}
	}
	if provider != nil {
		need.Provider = []facts.Ref{provider.Ref()}
	}
	return need
}

func (i *Item) inTimeToMake(maker *Item) bool {
	return maker.at < i.deadline() || maker.step.unordered(i.step)
}

func holdsKey(provider *Item, key string) bool {
	for _, section := range []string{"data", "stringData", "binaryData"} {
		if entries, _ := provider.Body[section].(map[string]any); entries != nil {
			if _, has := entries[key]; has {
				return true
			}
		}
	}
	return false
}
