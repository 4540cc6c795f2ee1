package plan

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// establishObject says whether the API server would take the object at all.
func (p *Plan) establishObject(item *Item) {
	if p.judgedBefore(item) {
		return
	}
	if generated := item.Get("metadata", "generateName").Text() != ""; item.Kind != "" && (item.Name == "" || generated) {
		nameless := facts.Nameless{Object: item.Ref(), Step: item.step.facts, HasMetadata: item.Get("metadata").Set(), GenerateName: generated}
		if hook := item.Document.Hook; hook != nil {
			nameless.DeletePolicies = hook.DeletePolicies
		}
		p.Facts.Nameless = append(p.Facts.Nameless, nameless)
	}
	if unserved := p.unserved(item); unserved.Reason != "" {
		unserved.Object, unserved.Step, unserved.APIVersion = item.Ref(), item.step.facts, item.APIVersion
		p.Facts.Unserved = append(p.Facts.Unserved, unserved)
		if item.BuiltIn() {
			return
		}
	}
	for _, v := range item.Violations() {
		p.Facts.Violations = append(p.Facts.Violations, facts.Violation{
			Object: item.Ref(), Step: item.step.facts, Reason: string(v.Reason), Path: v.Path, Field: v.Path.Field(),
			Detail: v.Detail, Fix: v.Fix, Blank: v.Blank, Tolerated: v.Tolerated, UntilMinor: v.UntilMinor,
		})
	}
}

// judgedBefore reports whether an earlier step has applied the same hook.
func (p *Plan) judgedBefore(item *Item) bool {
	return !item.step.Declared && slices.ContainsFunc(p.versions[item.identity()], func(earlier *Item) bool {
		return earlier.at < item.at && earlier.Object == item.Object
	})
}

func (p *Plan) unserved(item *Item) facts.Unserved {
	switch {
	case item.APIVersion == "" || item.Kind == "",
		slices.Contains(p.APIVersions, item.APIVersion), slices.Contains(p.APIVersions, item.APIVersion+"/"+item.Kind):
		return facts.Unserved{}
	case !item.BuiltIn():
		return p.undefined(item)
	}
	lifetime, known := kube.LifetimeOf(item.APIVersion, item.Kind)
	if known && lifetime.Covers(p.Kube) && !lifetime.OptIn {
		return facts.Unserved{}
	}
	unserved := facts.Unserved{Reason: "opt-in", Instead: kube.ServedAs(item.Kind, p.Kube)}
	switch {
	case !known && len(p.definitions[[2]string{item.Group, item.Kind}]) > 0:
		return p.undefined(item)
	case !known && kube.GoType(item.APIVersion, item.Kind) == nil:
		unserved.Reason = "no-such-kind"
	case known && lifetime.Since > p.Kube.Minor:
		unserved.Reason, unserved.Minor = "too-new", lifetime.Since
	case known && !lifetime.Covers(p.Kube):
		unserved.Reason, unserved.Minor = "removed", lifetime.Until
	}
	return unserved
}

// undefined says why the CRD of a custom resource is not there when the deployer needs it.
func (p *Plan) undefined(item *Item) facts.Unserved {
	definitions := p.definitions[[2]string{item.Group, item.Kind}]
	if len(definitions) == 0 {
		return facts.Unserved{Reason: "no-crd"}
	}
	needed := item.at
	if item.phase == phaseRegular && item.step.Release.Deployer == model.Helm {
		needed = item.step.built
	}
	unserved := facts.Unserved{Reason: "no-crd"}
	for _, definition := range definitions {
		applied := p.liveAt(definition.identity(), needed)
		switch {
		case applied != nil && !applied.step.unordered(item.step):
			if served := servedVersions(applied); !slices.Contains(served, item.APIVersion) && len(served) > 0 {
				if skipped := skippedDefinition(item, definitions); skipped != nil {
					return facts.Unserved{Reason: "crd-not-upgraded", CRD: []facts.Ref{skipped.Ref()}}
				}
				return facts.Unserved{Reason: "version-not-served", Instead: served[len(served)-1], CRD: []facts.Ref{applied.Ref()}}
			}
			return facts.Unserved{}
		case definition.step.unordered(item.step):
			unserved = facts.Unserved{Reason: "crd-unordered", CRD: []facts.Ref{definition.Ref()}}
		case len(p.versions[definition.identity()]) > 0:
			unserved = facts.Unserved{Reason: "crd-later", CRD: []facts.Ref{p.versions[definition.identity()][0].Ref()}}
		case definition.phase == phaseCRDs:
			unserved = facts.Unserved{Reason: "crd-not-upgraded", CRD: []facts.Ref{definition.Ref()}}
		}
	}
	return unserved
}

// skippedDefinition returns the CRD in the crds/ of an upgrade that would serve the item, if Helm applied it.
func skippedDefinition(item *Item, definitions []*Item) *Item {
	for _, definition := range definitions {
		if item.step.Upgrade && definition.step == item.step && definition.phase == phaseCRDs && slices.Contains(servedVersions(definition), item.APIVersion) {
			return definition
		}
	}
	return nil
}

func servedVersions(definition *Item) []string {
	var served []string
	for _, version := range definition.Get("spec", "versions").Items() {
		if version.Get("served").True() {
			served = append(served, definition.Get("spec", "group").Text()+"/"+version.Get("name").Text())
		}
	}
	return served
}

// resource is the name by which a webhook's rules know the item's kind.
func (p *Plan) resource(item *Item) string {
	if known := p.definitions[[2]string{item.Group, item.Kind}]; len(known) > 0 {
		return known[0].Get("spec", "names", "plural").Text()
	}
	if vowelThenY.MatchString(item.Kind) {
		return strings.ToLower(item.Kind) + "s"
	}
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: item.Kind})
	return plural.Resource
}

// vowelThenY matches the kinds, such as Gateway, for which Kubernetes' guess at the plural is wrong.
var vowelThenY = regexp.MustCompile(`[aeou]y$`)
