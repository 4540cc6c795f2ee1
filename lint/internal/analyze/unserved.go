package analyze

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/apiserver"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// unserved says why the cluster does not serve the item's kind. The Reason is empty if it does.
func (a *analyzer) unserved(item *timeline.Item) facts.Unserved {
	switch {
	case item.APIVersion == "" || item.Kind == "",
		slices.Contains(a.APIVersions, item.APIVersion), slices.Contains(a.APIVersions, item.APIVersion+"/"+item.Kind),
		item.Run.Release.Tool.Defines(item.Group, item.Kind):
		return facts.Unserved{}
	case !item.BuiltIn():
		return a.missingCRD(item)
	}
	lifetime, known := kube.LifetimeOf(item.APIVersion, item.Kind)
	if known && lifetime.Covers(a.Kube) && !lifetime.OptIn {
		return facts.Unserved{}
	}
	unserved := facts.Unserved{Reason: "opt-in", Instead: kube.ServedAs(item.Kind, a.Kube)}
	switch {
	case !known && len(a.CRDs(item.Group, item.Kind)) > 0:
		return a.missingCRD(item)
	case !known && kube.GoType(item.APIVersion, item.Kind) == nil:
		unserved.Reason = "no-such-kind"
	case known && lifetime.Since > a.Kube.Minor:
		unserved.Reason, unserved.Minor = "too-new", lifetime.Since
	case known && !lifetime.Covers(a.Kube):
		unserved.Reason, unserved.Minor = "removed", lifetime.Until
	}
	return unserved
}

// missingCRD says why the CRD of a custom resource is not there when the deployer needs it.
func (a *analyzer) missingCRD(item *timeline.Item) facts.Unserved {
	definitions := a.CRDs(item.Group, item.Kind)
	if len(definitions) == 0 {
		return facts.Unserved{Reason: "no-crd", Meant: a.likeKind(item), Unapplied: item.Run.Unrendered != nil && item.Run.Unrendered.Defines(item.Group, item.Kind)}
	}
	needed := item.AppliedAt
	if item.Phase == timeline.PhaseRegular && item.Run.Release.Deployer == model.Helm {
		needed = item.Run.KindsResolvedAt
	}
	unserved := facts.Unserved{Reason: "no-crd", Unapplied: true}
	for _, definition := range definitions {
		applied := a.LiveAt(definition.Key(), needed)
		for applied != nil && applied.Previous != nil && applied.Run.UnorderedWith(item.Run) {
			applied = applied.Previous
		}
		switch {
		case item.IsDryRun() && item.Run.Deploys(definition.Run) && !definition.Run.IsRunning() && !definition.Run.Release.Bootstrapped:
			unserved = facts.Unserved{Reason: "crd-in-child", CRD: []facts.Ref{definition.Ref()}}
		case item.Run.Release.Tool == model.Terraform && item.Run.Release.ValidatesFirst && !item.Run.Upgrade &&
			!slices.ContainsFunc(definitions, func(crd *timeline.Item) bool { return crd.Run.IsRunning() || crd.Phase == timeline.PhaseExisting }):
			return facts.Unserved{Reason: "crd-after-plan", CRD: []facts.Ref{definition.Ref()}}
		case item.Run.CountsOn(definition.Run):
			return facts.Unserved{}
		case applied != nil && !applied.Run.UnorderedWith(item.Run):
			if served := applied.ServedVersions(); !slices.Contains(served, item.APIVersion) && len(served) > 0 {
				if next := applied.Next; next != nil && next.Run.UnorderedWith(item.Run) && slices.Contains(next.ServedVersions(), item.APIVersion) {
					return facts.Unserved{Reason: "crd-unordered", CRD: []facts.Ref{next.Ref()}}
				}
				if skipped := skippedDefinition(item, definitions); skipped != nil {
					return facts.Unserved{Reason: "crd-not-upgraded", CRD: []facts.Ref{skipped.Ref()}}
				}
				return facts.Unserved{Reason: "version-not-served", Instead: served[len(served)-1], CRD: []facts.Ref{applied.Ref()}}
			}
			if other := applied.Run; item.Run.Release.ValidatesFirst && item.Phase == timeline.PhaseRegular && !item.Run.Upgrade && applied.Previous == nil &&
				other.Declared && !other.IsRunning() && !other.SameRelease(item.Run) && other.Release.At.File == item.Run.Release.At.File {
				return facts.Unserved{Reason: "crd-after-diff", CRD: []facts.Ref{applied.Ref()}}
			}
			return facts.Unserved{}
		case definition.Run.UnorderedWith(item.Run):
			unserved = facts.Unserved{Reason: "crd-unordered", CRD: []facts.Ref{definition.Ref()}}
		case len(a.Versions(definition.Key())) > 0:
			unserved = facts.Unserved{Reason: "crd-later", CRD: []facts.Ref{a.Versions(definition.Key())[0].Ref()}}
		case definition.Phase == timeline.PhaseCRDs:
			unserved = facts.Unserved{Reason: "crd-not-upgraded", CRD: []facts.Ref{definition.Ref()}}
		}
	}
	return unserved
}

// skippedDefinition returns the CRD in the crds/ of an upgrade that would serve the item, if Helm applied it.
func skippedDefinition(item *timeline.Item, definitions []*timeline.Item) *timeline.Item {
	for _, definition := range definitions {
		if item.Run.Upgrade && definition.Run == item.Run && definition.Phase == timeline.PhaseCRDs && slices.Contains(definition.ServedVersions(), item.APIVersion) {
			return definition
		}
	}
	return nil
}

// likeKind returns a known kind of the item's group that its own is a slip for, or "".
func (a *analyzer) likeKind(item *timeline.Item) string {
	kinds := apiserver.PublishedKinds(item.Group)
	for _, crd := range a.OfKind("CustomResourceDefinition") {
		if crd.Get("spec", "group").Text() == item.Group {
			kinds = append(kinds, crd.Get("spec", "names", "kind").Text())
		}
	}
	if slices.Contains(kinds, item.Kind) {
		return ""
	}
	return model.Nearest(item.Kind, kinds)
}
