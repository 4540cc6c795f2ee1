package analyze

import (
	"slices"
	"strconv"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// An object that no file declares is usually taken to exist outside the repository. In a change, the earlier state is
// evidence against that: this file finds the references that led to a declared object, and now lead to nothing.

// The values of facts.BrokenReference.Cause.
const (
	referenceRedirected = "redirected"
	targetRemoved       = "removed"
	targetLacksPort     = "no-port"
	objectMoved         = "moved"
)

// link is a reference by name to an object of a built-in kind.
type link struct {
	target timeline.ObjectKey
	path   []string
	// port is set if the target must have one.
	port manifest.Field
}

// changeSpan is the time in which the declared steps change a cluster.
type changeSpan struct {
	// begin follows the releases that were running, and end follows the last declared step.
	begin, end timeline.Moment
}

// addBrokenReferences adds the references that the declared steps break.
func (a *analyzer) addBrokenReferences() {
	span, hasEarlierState := changeSpan{}, false
	for _, run := range a.Runs() {
		if run.IsRunning() {
			span.begin = run.End
		}
		if run.Declared {
			span.end, hasEarlierState = run.End, hasEarlierState || run.Earlier != nil
		}
	}
	if !hasEarlierState {
		return
	}
	for _, item := range a.Items() {
		if item.Phase != timeline.PhaseRegular || !item.IsLiveAt(span.end) || isSuperseded(item) {
			continue
		}
		for _, to := range edgeLinks(item) {
			a.addBrokenEdge(item, to, span)
		}
		switch {
		case item.Run.IsRunning() || item.Unchanged():
		case item.Previous == nil:
			a.addMoveToUnknownNamespace(item, span)
		case item.Workload != nil && item.Previous.Workload != nil:
			a.addRedirectedNeeds(item, span)
		}
	}
}

// isSuperseded reports whether a later declared step speaks for an item's release. The item may still be in the cluster,
// if its tool does not prune or if that step has not rendered.
func isSuperseded(item *timeline.Item) bool { return item.Run.Later != nil && item.Run.Later.Declared }

// edgeLinks returns an item's references to Services and to the workloads that it scales. The other targets of edges
// are harmless if absent, or often come with the cluster, as roles do.
func edgeLinks(item *timeline.Item) (links []link) {
	edgesOf := edgesByKind[item.Kind]
	if edgesOf == nil {
		return nil
	}
	for _, to := range edgesOf(item) {
		if to.name.Text() == "" || to.kind != "Service" && !slices.Contains(scalable, to.kind) {
			continue
		}
		found := link{target: timeline.BuiltInKey(to.kind, to.namespace, to.name.Text()), path: to.name.Path}
		if len(to.ports) > 0 {
			found.port = to.ports[0]
		}
		links = append(links, found)
	}
	return links
}

// podLinks returns what a workload's pods need in order to start.
func podLinks(item *timeline.Item) (links []link) {
	for _, reference := range item.Workload.References {
		links = append(links, link{target: timeline.BuiltInKey(reference.Kind, item.Namespace, reference.Name), path: reference.Path})
	}
	return links
}

// accepts reports whether a target is there, and has the link's port.
func (l link) accepts(target *timeline.Item) bool {
	return target != nil && (l.port.Text() == "" || hasPort(target, l.port.Text(), true))
}

// addBrokenEdge adds a link that finds nothing because the change has edited it, or has deleted or edited its target.
func (a *analyzer) addBrokenEdge(item *timeline.Item, to link, span changeSpan) {
	target := a.LiveAt(to.target, span.end)
	if to.accepts(target) || a.isReportedAsDangling(item, to) {
		return
	}
	if target == nil && a.operatorMayMake(to.target.Name) || target != nil && target.Run.Release.PartialValues {
		return
	}
	broken := facts.BrokenReference{Path: to.path, Kind: to.target.Kind, Name: to.target.Name}
	former, culprit := a.takenAway(to, span)
	if former == nil {
		former, culprit = a.formerTarget(item, to, edgeLinks, span), item.Run
	}
	switch {
	case former == nil:
		return
	case target != nil:
		broken.Cause, broken.Path, broken.Port, broken.Ports = targetLacksPort, to.port.Path, to.port.Text(), portNames(target, true)
		former = target
	case former.Key() == to.target:
		broken.Cause = targetRemoved
	default:
		broken.Cause = referenceRedirected
	}
	if item.Run.IsRunning() {
		item = culprit.Mention(item)
	}
	a.addBrokenReference(item, broken, former, span)
}

// isReportedAsDangling reports whether the item's own release is already known to miss the link's target.
func (a *analyzer) isReportedAsDangling(item *timeline.Item, to link) bool {
	return slices.ContainsFunc(a.found.Dangling, func(d facts.Dangling) bool { return d.Object == item.Ref() && d.Name == to.target.Name }) ||
		slices.ContainsFunc(a.found.BrokenBackends, func(b facts.BrokenBackend) bool { return b.Object == item.Ref() && b.Name == to.target.Name })
}

// takenAway returns the last declared version of a link's target that satisfied it, and the run that has deleted or
// replaced that version. Both are nil if there is none.
func (a *analyzer) takenAway(to link, span changeSpan) (*timeline.Item, *timeline.Run) {
	for _, version := range slices.Backward(a.Versions(to.target)) {
		if version.Phase != timeline.PhaseRegular || version.AppliedAt > span.end || !to.accepts(version) {
			continue
		}
		if at := slices.IndexFunc(a.Deletions, func(d timeline.Deletion) bool { return d.Item == version }); at >= 0 && !a.Deletions[at].Run.IsRunning() {
			return version, a.Deletions[at].Run
		}
		if version.Next != nil && !version.Next.Run.IsRunning() {
			return version, version.Next.Run
		}
	}
	return nil, nil
}

// formerTarget returns the declared object to which the same field of an item led before the item's step, or nil.
func (a *analyzer) formerTarget(item *timeline.Item, to link, linksOf func(*timeline.Item) []link, span changeSpan) *timeline.Item {
	if item.Previous == nil || item.Run.IsRunning() {
		return nil
	}
	before, now := linksOf(item.Previous), linksOf(item)
	// An entry that has only moved within its list is no edit.
	if countLike(before, to) > 0 {
		return nil
	}
	when := item.Run.Begin
	if item.Previous.Run.IsRunning() {
		when = span.begin
	}
	for _, old := range before {
		isEdited := old.target.Kind == to.target.Kind && countLike(now, old) < countLike(before, old) &&
			slices.Equal(pathByNames(item.Previous, old.path), pathByNames(item, to.path))
		if former := a.LiveAt(old.target, when); isEdited && old.accepts(former) && former.Phase == timeline.PhaseRegular {
			return former
		}
	}
	return nil
}

// countLike counts the links that have the target and the port of another.
func countLike(links []link, other link) (count int) {
	for _, l := range links {
		if l.target == other.target && l.port.Text() == other.port.Text() {
			count++
		}
	}
	return count
}

// pathByNames returns the path of a reference with the names of list entries in place of their indices. An entry
// without a name keeps its index, and so does one whose name is the reference itself.
func pathByNames(item *timeline.Item, path []string) []string {
	named := slices.Clone(path)
	for i, step := range path {
		if _, err := strconv.Atoi(step); err != nil || slices.Equal(path[i+1:], []string{"name"}) {
			continue
		}
		if name := item.Get(path[:i+1]...).Get("name").Text(); name != "" {
			named[i] = name
		}
	}
	return named
}

// addRedirectedNeeds adds what an upgraded workload's pods need in place of a declared object, if nothing makes it.
func (a *analyzer) addRedirectedNeeds(item *timeline.Item, span changeSpan) {
	for i, to := range podLinks(item) {
		reference := item.Workload.References[i]
		if len(a.Versions(to.target)) > 0 || suppliedByCluster(reference) {
			continue
		}
		former := a.formerTarget(item, to, podLinks, span)
		if former == nil {
			continue
		}
		// A name that the chart builds, or that it has in another namespace, is among the needs.
		if need := a.needOf(item, reference); need.State == needAbsent && !need.SuppliedElsewhere && !need.ChartMadeName && len(need.Provider) == 0 {
			a.addBrokenReference(item, facts.BrokenReference{Path: to.path, Kind: reference.Kind, Name: reference.Name, Cause: referenceRedirected}, former, span)
		}
	}
}

// addMoveToUnknownNamespace adds the first object that moves from a declared Namespace to one of which nothing is known.
func (a *analyzer) addMoveToUnknownNamespace(item *timeline.Item, span changeSpan) {
	isReported := slices.ContainsFunc(a.found.BrokenReferences, func(b facts.BrokenReference) bool { return b.Cause == objectMoved && b.Name == item.Namespace })
	if span.begin == 0 || item.Namespace == "" || isReported || a.mayHaveNamespace(item.Namespace) {
		return
	}
	for _, old := range a.Items() {
		if !hasMoved(old, item) {
			continue
		}
		if former := a.LiveAt(timeline.BuiltInKey("Namespace", "", old.Namespace), span.begin); former != nil && former.Phase == timeline.PhaseRegular {
			a.addBrokenReference(item, facts.BrokenReference{Path: []string{"metadata", "namespace"}, Kind: "Namespace", Name: item.Namespace, Cause: objectMoved}, former, span)
			return
		}
	}
}

// hasMoved reports whether a new item takes the place of one that was running in another namespace. The names of a
// chart's objects may change with the namespace.
func hasMoved(old, item *timeline.Item) bool {
	return old.Run.IsRunning() && old.Run.Later != nil && old.Next == nil && old.Phase == timeline.PhaseRegular &&
		old.Kind == item.Kind && old.File.Name == item.File.Name && old.Namespace != item.Namespace &&
		(old.Name == item.Name || !item.Run.Release.IsPlain())
}

// mayHaveNamespace reports whether a namespace is built in, declared, created by a deployer, or in use already.
func (a *analyzer) mayHaveNamespace(name string) bool {
	isInUse := func(item *timeline.Item) bool {
		return item.Namespace == name && (item.Run.IsRunning() || item.Phase == timeline.PhaseExisting)
	}
	return slices.Contains(builtInNamespaces, name) || len(a.Versions(timeline.BuiltInKey("Namespace", "", name))) > 0 ||
		slices.ContainsFunc(a.Runs(), func(run *timeline.Run) bool { return run.Release.CreatesNamespace && run.Release.Namespace == name }) ||
		slices.ContainsFunc(a.Items(), isInUse) || slices.ContainsFunc(a.Workloads(), isInUse) || a.operatorMayMakeNamespace(name)
}

// operatorMayMakeNamespace reports whether a custom resource outside a namespace, such as a tenant's, may ask for it.
func (a *analyzer) operatorMayMakeNamespace(name string) bool {
	return slices.ContainsFunc(a.CustomResources(), func(item *timeline.Item) bool { return item.Namespace != name && mayAskFor(item, name) })
}

// addBrokenReference completes a fact with the object that the reference led to, and with what has become of that.
func (a *analyzer) addBrokenReference(item *timeline.Item, broken facts.BrokenReference, former *timeline.Item, span changeSpan) {
	broken.Object, broken.Former = item.Ref(), former.Ref()
	broken.Similar = model.Nearest(broken.Name, []string{former.Name}) != ""
	last := a.LiveAt(former.Key(), span.end)
	broken.StillDeclared = last != nil && !isSuperseded(last)
	a.found.BrokenReferences = append(a.found.BrokenReferences, broken)
}
