package cluster

import (
	"maps"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Controllers returns the long-running workloads of a run to which one of the case's own roles gives an access.
// If a name is given, the role must spell that out in a field of its rules, such as resources.
func (s *State) Controllers(run *timeline.Run, access Access, field, name string) (controllers []*timeline.Item) {
	spellsItOut := func(role *timeline.Item) bool {
		return role != nil && (name == "" || role.RuleLists()[[2]string{field, name}])
	}
	if !slices.ContainsFunc(s.OfKind("Role"), spellsItOut) && !slices.ContainsFunc(s.OfKind("ClusterRole"), spellsItOut) {
		return nil
	}
	for _, workload := range run.Items {
		if isController(workload) && slices.ContainsFunc(s.Grants(workload, access), func(g Grant) bool { return spellsItOut(g.Role) }) {
			controllers = append(controllers, workload)
		}
	}
	return controllers
}

func isController(item *timeline.Item) bool {
	return item.Workload != nil && !item.Workload.RunsToCompletion && item.StartsPods()
}

// Filler returns the workload of an item's release that may update its object, and that is told of it by name in its
// role, its command or its variables. It returns nil if there is none.
func (s *State) Filler(item *timeline.Item) *timeline.Item {
	update := Access{Verbs: []string{"update", "patch"}, Group: item.Group, Resource: kube.Plural(item.Kind), Namespace: item.Namespace, Name: item.Name}
	if named := s.Controllers(item.Run, update, "resourceNames", item.Name); len(named) > 0 {
		return named[0]
	}
	// A name that other objects have too does not show which one a command means. A key that a pod gets as it starts
	// is the user's to fill.
	needsKey := func(r manifest.Reference) bool { return r.Kind == item.Kind && r.Name == item.Name && r.Key != "" }
	if slices.ContainsFunc(item.Run.Items, func(other *timeline.Item) bool {
		return other != item && other.Name == item.Name && other.Data() != nil || other.Workload != nil && slices.ContainsFunc(other.Workload.References, needsKey)
	}) {
		return nil
	}
	for _, workload := range item.Run.Items {
		if isController(workload) && slices.ContainsFunc(workload.Workload.Scripts, func(script manifest.Script) bool { return script.Mentions(item.Name) }) &&
			slices.ContainsFunc(s.Grants(workload, update), func(g Grant) bool { return g.Role != nil }) {
			return workload
		}
	}
	return nil
}

// BlankEntry returns the first key of a Secret or a ConfigMap, if all of them are there without content.
func BlankEntry(o *manifest.Object) (manifest.Field, bool) {
	entries := o.Data()
	for _, entry := range entries {
		if entry.Text != "" {
			return manifest.Field{}, false
		}
	}
	if len(entries) == 0 {
		return manifest.Field{}, false
	}
	return entries[slices.Min(slices.Collect(maps.Keys(entries)))].Field, true
}

// HasNullData reports whether a Secret or a ConfigMap has the key data with nothing after it, and no content.
func HasNullData(o *manifest.Object) bool {
	data, isWritten := o.Body["data"]
	return isWritten && data == nil && o.Data() != nil && len(o.Data()) == 0
}
