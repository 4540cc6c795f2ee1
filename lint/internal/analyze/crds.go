package analyze

import (
	"reflect"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addStaleCRDs adds what a chart's new version brings under crds/, and what never reaches the cluster.
func (a *analyzer) addStaleCRDs() {
	for _, crd := range a.SkippedCRDs {
		run := crd.Run
		isSame := func(o *manifest.Object) bool {
			return o == crd.Object || o.Name == crd.Name && reflect.DeepEqual(o.Body["spec"], crd.Body["spec"])
		}
		versions := a.Versions(crd.Key())
		isSaid := slices.ContainsFunc(a.found.Unserved, func(u facts.Unserved) bool { return len(u.CRD) > 0 && u.CRD[0].Name == crd.Name })
		if isSaid || run.Earlier == nil || run.Earlier.Partial || len(run.NewItems(run.Earlier.CRDs, timeline.PhaseCRDs, isSame)) > 0 || a.appliesCRD(crd) ||
			slices.ContainsFunc(versions, func(other *timeline.Item) bool {
				return isSame(other.Object) || other.Phase != timeline.PhaseCRDs && !other.Run.SameRelease(run)
			}) {
			continue
		}
		plural := crd.Get("spec", "names", "plural").Text()
		watch := cluster.Access{Verbs: []string{"watch", "list"}, Group: crd.Get("spec", "group").Text(), Resource: plural, Namespace: run.Release.Namespace}
		stale := facts.StaleCRD{Object: crd.Ref(), Step: run.Info, Change: "new", Watchers: refs(a.Controllers(run, watch, "resources", plural)...)}
		if len(versions) > 0 {
			stale.Change = "other"
			for _, version := range crd.ServedVersions() {
				if !slices.Contains(versions[len(versions)-1].ServedVersions(), version) {
					stale.Change, stale.Version = "version", version
				}
			}
		}
		a.found.StaleCRDs = append(a.found.StaleCRDs, stale)
	}
}

// appliesCRD reports whether a hook or a controller of the CRD's release may write it.
func (a *analyzer) appliesCRD(crd *timeline.Item) bool {
	write := cluster.Access{Verbs: []string{"create", "patch", "update"}, Group: crd.Group, Resource: "customresourcedefinitions", Name: crd.Name}
	return slices.ContainsFunc(crd.Run.Items, func(item *timeline.Item) bool { return item.Workload != nil && len(a.Grants(item, write)) > 0 })
}
