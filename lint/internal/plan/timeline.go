package plan

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

func (p *Plan) tick() moment {
	p.now++
	return p.now
}

func (p *Plan) layOut(s *step) {
	s.begin = p.tick()
	p.pauses = append(p.pauses, s.begin)
	switch s.Release.Deployer {
	case model.ArgoCD:
		p.layOutSync(s)
	case model.Kubectl:
		for _, item := range s.itemsOf(s.Files, phaseRegular, everyObject) {
			p.apply(item)
		}
	default:
		p.layOutHelm(s)
	}
	s.end = p.tick()
}

func (p *Plan) layOutHelm(s *step) {
	if !s.Upgrade {
		for _, item := range s.itemsOf(s.CRDs, phaseCRDs, everyObject) {
			// Helm leaves an object from crds/ alone if it exists.
			if p.liveAt(item.identity(), p.now+1) == nil {
				p.apply(item)
			}
		}
	}
	s.built = p.tick()
	var regular, hooks []*Item
	for _, item := range p.inKindOrder(s.itemsOf(s.Files, phaseRegular, everyObject)) {
		switch hook := item.Document.Hook; {
		case hook == nil:
			regular = append(regular, item)
		case hook.Unknown == nil:
			hooks = append(hooks, item)
		case s.Declared:
			p.Facts.Dropped = append(p.Facts.Dropped, facts.Dropped{Object: item.Ref(), Hook: *hook.Unknown})
		}
	}
	slices.SortStableFunc(hooks, func(a, b *Item) int {
		return cmp.Or(cmp.Compare(a.Document.Hook.Weight, b.Document.Hook.Weight), strings.Compare(a.Document.Name, b.Document.Name))
	})
	p.runHooks(hooks, "pre-"+s.facts.Action)
	for _, item := range regular {
		p.apply(item)
	}
	p.prune(s)
	if s.facts.Wait != waitNone {
		p.await(regular, true)
	}
	p.runHooks(hooks, "post-"+s.facts.Action)
}

func (p *Plan) inKindOrder(items []*Item) []*Item {
	type ranked struct {
		rank manifest.Rank
		item *Item
	}
	sorted := make([]ranked, len(items))
	for i, item := range items {
		p.Noted |= manifest.OrderedSince[item.Document.Kind]
		sorted[i] = ranked{manifest.RankOf(item.Document.Kind, p.Helm), item}
	}
	slices.SortStableFunc(sorted, func(a, b ranked) int { return a.rank.Compare(b.rank) })
	for i := range sorted {
		items[i] = sorted[i].item
	}
	return items
}

// runHooks applies the hooks of one event one at a time. Those to be deleted on success stay until the last has run.
func (p *Plan) runHooks(hooks []*Item, event string) {
	var ran []*Item
	for _, hook := range hooks {
		if !slices.Contains(hook.Document.Hook.Events, event) {
			continue
		}
		item := new(*hook)
		item.phase = event
		if live := p.liveAt(item.identity(), p.now+1); live != nil && item.deletes(manifest.BeforeCreation) {
			live.gone = p.tick()
		}
		p.apply(item)
		if item.Is("Job") || item.Is("Pod") {
			item.gate, item.awaited = p.tick(), facts.AwaitedPods{Awaited: awaitedAll, Pods: 1}
			p.pauses = append(p.pauses, item.gate)
		}
		ran = append(ran, item)
	}
	end := p.tick()
	for _, item := range ran {
		if item.deletes(manifest.OnSuccess) {
			item.gone = end
		}
	}
}

// deletes reports whether a hook has a delete policy. Helm never deletes a CRD.
func (i *Item) deletes(policy string) bool {
	return slices.Contains(i.Document.Hook.DeletePolicies, policy) && !isCRD(i.Object)
}

func (p *Plan) apply(item *Item) {
	item.at = p.tick()
	if item.Name != "" {
		id := item.identity()
		if live := p.liveAt(id, item.at); live != nil {
			p.meet(item, live)
		}
		p.versions[id] = append(p.versions[id], item)
	}
	p.items, item.step.items = append(p.items, item), append(item.step.items, item)
	if item.Workload != nil {
		p.workloads = append(p.workloads, item)
		if len(antiAffinityOf(item)) > 0 {
			p.repelling = append(p.repelling, item)
		}
		for key, value := range item.Workload.Labels {
			p.labelled[podLabel{key, value}] = append(p.labelled[podLabel{key, value}], item)
		}
	}
	if item.BuiltIn() {
		p.byKind[item.Kind] = append(p.byKind[item.Kind], item)
	}
}

// meet settles what happens when an item is applied while an object of its name exists.
func (p *Plan) meet(item, live *Item) {
	live.next = item
	own := item.step.sameRelease(live.step)
	if own && live.step != item.step && item.phase == phaseRegular && live.phase == phaseRegular {
		item.previous = live
		return
	}
	existed := false
	for _, earlier := range p.versions[item.identity()] {
		existed = existed || earlier.step != item.step && earlier.phase == phaseRegular && item.step.sameRelease(earlier.step)
	}
	p.Facts.Collisions = append(p.Facts.Collisions, facts.Collision{
		Object: item.Ref(), Step: item.step.facts, Other: live.Ref(), SameStep: live.step == item.step,
		Identical: reflect.DeepEqual(item.Body, live.Body), Existed: existed && item.phase == phaseRegular,
	})
}

// prune deletes what the release's earlier steps applied and this one does not.
func (p *Plan) prune(s *step) {
	now := p.tick()
	for _, earlier := range p.steps[:s.index] {
		if !earlier.sameRelease(s) {
			continue
		}
		for _, item := range earlier.items {
			if item.phase == phaseRegular && item.current(now) && item.Annotations["helm.sh/resource-policy"] != "keep" {
				item.gone = now
			}
		}
	}
}

// await watches items until they are ready. Unless it blocks, nothing that follows depends on that.
func (p *Plan) await(items []*Item, blocks bool) {
	gate := p.tick()
	for _, item := range items {
		if item.Workload != nil {
			if item.awaited = p.awaitedPods(item); item.awaited.Awaited == awaitedNone {
				continue
			}
			if blocks {
				p.pauses = append(p.pauses, gate)
			}
		}
		if blocks {
			item.gate = gate
		}
	}
}
