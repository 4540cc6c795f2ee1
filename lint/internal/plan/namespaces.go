package plan

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/model"
)

var builtInNamespaces = []string{"default", "kube-system", "kube-public", "kube-node-lease"}

// establishNamespace finds a Namespace that Helm makes too late: after an object in it, or after the release's own record.
// Argo CD moves a Namespace ahead of what is in it, and kubectl does not mind one that exists.
func (p *Plan) establishNamespace(item *Item) {
	if item.step.Release.Deployer != model.Helm || !item.step.Declared {
		return
	}
	if item.Is("Namespace") {
		if item.Name != "" && item.Name == cmp.Or(item.step.Release.RecordNamespace, item.step.Release.Namespace) && item.phase == phaseRegular && p.versions[item.identity()][0] == item {
			p.Facts.LateNamespaces = append(p.Facts.LateNamespaces, facts.LateNamespace{Object: item.Ref(), Step: item.step.facts, Namespace: item.Ref()})
		}
		return
	}
	made := p.versions[identity{"", "Namespace", "", item.Namespace}]
	if len(made) == 0 || made[0].at < item.at || made[0].step.unordered(item.step) || !made[0].step.Declared ||
		slices.Contains(builtInNamespaces, item.Namespace) ||
		slices.ContainsFunc(p.steps[:item.Step+1], func(s *step) bool { return s.Release.Namespace == item.Namespace }) {
		return
	}
	// Helm stops at the first.
	if !slices.ContainsFunc(p.Facts.LateNamespaces, func(late facts.LateNamespace) bool { return late.Namespace == made[0].Ref() }) {
		p.Facts.LateNamespaces = append(p.Facts.LateNamespaces, facts.LateNamespace{Object: item.Ref(), Step: item.step.facts, Namespace: made[0].Ref()})
	}
}
