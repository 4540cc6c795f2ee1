package analyze

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addDangling adds each reference of an item that is evidently meant for an object of its own release, and misses it.
func (a *analyzer) addDangling(item *timeline.Item) {
	edgesOf := edgesByKind[item.Kind]
	if edgesOf == nil || item.Phase != timeline.PhaseRegular || !item.Run.Declared {
		return
	}
	for _, to := range edgesOf(item) {
		var found facts.Dangling
		switch {
		case to.name.Text() != "":
			found = a.followName(item, to)
		case len(to.selector.Keys()) > 0:
			found = a.followSelector(item, to)
		}
		if found.Object, found.Kind, found.Name = item.Ref(), to.kind, to.name.Text(); found.State == "" {
			continue
		}
		if !item.Is("Ingress") {
			a.found.Dangling = append(a.found.Dangling, found)
		} else if len(found.Nearest) > 0 {
			port := to.ports[0]
			if found.State == lacksPort {
				found.Path = port.Path[:len(port.Path)-1]
			}
			a.found.BrokenBackends = append(a.found.BrokenBackends, facts.BrokenBackend{Object: found.Object, Path: found.Path, Name: found.Name, Port: port.Text(), Service: found.Nearest[0]})
		}
	}
}

// The values of facts.Dangling.State.
const (
	isAbsent  = "absent"
	lacksPort = "no-port"
	noMatch   = "no-match"
)

func (a *analyzer) followName(item *timeline.Item, to edge) facts.Dangling {
	name, isClusterWide := to.name.Text(), strings.HasPrefix(to.kind, "Cluster")
	isTarget := func(other *timeline.Item) bool {
		return other.Name == name && (isClusterWide || other.Namespace == to.namespace)
	}
	own := item.Run.OfKind(to.kind)
	if len(own) == 0 {
		own = slices.DeleteFunc(slices.Clone(item.Run.Items), func(other *timeline.Item) bool { return other.Kind != to.kind })
	}
	if at := slices.IndexFunc(own, isTarget); at >= 0 {
		return missingPort(to, own[at:at+1], true)
	}
	// To miss by a letter, or to name a Certificate's Secret in its place, is a slip however the name is built.
	if at := slices.IndexFunc(own, func(other *timeline.Item) bool {
		isNear := min(model.SlipOf(name, other.Name), model.SlipOf(other.Name, name)) < model.StrayLetter && !slices.ContainsFunc(a.OfKind(to.kind), isTarget)
		return isNear || to.kind == "Certificate" && secretCreatedBy(other) == name
	}); at >= 0 {
		return facts.Dangling{State: isAbsent, Path: to.name.Path, Nearest: refs(own[at])}
	}
	if slices.ContainsFunc(a.OfKind(to.kind), isTarget) || !isChartMadeName(item, name) || to.kind != "Certificate" && a.operatorMayMake(name) || item.Run.Partial {
		return facts.Dangling{}
	}
	// A chart makes its Certificate only where it finds cert-manager.
	if to.kind == "Certificate" && len(own) == 0 {
		return facts.Dangling{}
	}
	// A chart that makes no object of a cluster-wide kind, and has a fixed name for one, expects it from another.
	if chart := item.Run.Unrendered; chart != nil && (chart.ExpectsFromOther(name) || isClusterWide && len(own) == 0 && chart.SpellsOut(name)) {
		return facts.Dangling{}
	}
	// Whoever runs the pods as a DaemonSet does not expect them to be scaled.
	if slices.Contains(scalable, to.kind) && slices.ContainsFunc(item.Run.OfKind("DaemonSet"), isTarget) && item.Kind != "VerticalPodAutoscaler" {
		return facts.Dangling{}
	}
	nearest := a.likelyMeant(item, to)
	// A binding for an account that is not there does no harm, unless the account is there under another namespace.
	if to.kind == "ServiceAccount" && (nearest == nil || nearest.Name != name) {
		return facts.Dangling{}
	}
	return facts.Dangling{State: isAbsent, Path: to.name.Path, Nearest: refs(nearest)}
}

var scalable = []string{"Deployment", "StatefulSet"}

// likelyMeant returns the object of the same chart that an unknown name was probably meant to be, or nil: one of
// that name in another namespace or of a kindred kind, or one with a longer or shorter name and the port.
func (a *analyzer) likelyMeant(item *timeline.Item, to edge) *timeline.Item {
	name := to.name.Text()
	for _, other := range item.Run.Items {
		isKindred := other.Kind == to.kind || slices.Contains(scalable, other.Kind) && slices.Contains(scalable, to.kind)
		if !isKindred || chartOf(other.File) != chartOf(item.File) {
			continue
		}
		isSimilar := strings.HasPrefix(name, other.Name+"-") || strings.HasPrefix(other.Name, name+"-")
		if other.Name == name || isSimilar && other.Is("Service") && other.Namespace == to.namespace && missingPort(to, []*timeline.Item{other}, true).State == "" {
			return other
		}
	}
	return nil
}

func (a *analyzer) followSelector(item *timeline.Item, to edge) facts.Dangling {
	candidates, wanted, keys := a.OfKind(to.kind), to.selector.Texts(), to.selector.Keys()
	if to.kind == "Pod" {
		candidates = a.Workloads()
	}
	var matching []*timeline.Item
	var nearest *timeline.Item
	var lacking, differing []string
	for _, other := range candidates {
		labels := other.Labels
		if other.Workload != nil {
			labels = other.Workload.Labels
		}
		differing = slices.DeleteFunc(append(differing[:0], keys...), func(key string) bool { return labels[key] == wanted[key] || controllerLabels[key] })
		if len(differing) == 0 && (to.anyNamespace || other.Namespace == to.namespace) {
			matching = append(matching, other)
		} else if mayBeMeant(item, other) && (nearest == nil || len(differing) < len(lacking)) {
			nearest, lacking = other, slices.Clone(differing)
		}
	}
	if len(matching) > 0 {
		if found := missingPort(to, matching, false); found.State != "" {
			return found
		}
		return a.missingContainerPort(to, matching)
	}
	// Only a selector with the release's name, or one that misses a Service by one label, is meant for its own objects, and an operator may make more.
	isOwn := slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(wanted[key], item.Run.Release.Name) })
	isOwn = isOwn || to.kind == "Service" && len(lacking) == 1 && !to.anyNamespace
	if nearest == nil || !isOwn || len(lacking) == len(wanted) || item.Run.Partial || slices.ContainsFunc(a.CustomResources(), mayMakeWorkloads) {
		return facts.Dangling{}
	}
	found := facts.Dangling{State: noMatch, Path: to.selector.Path, Nearest: refs(nearest), Label: cmp.Or(lacking...)}
	if found.Label != "" {
		found.Path = to.selector.Get(found.Label).Path
	}
	return found
}

// mayBeMeant reports whether a selector may be meant for an object. A budget or a policy is often there for pods
// that are switched off or made at run time, so it counts only for the workload of its own name.
func mayBeMeant(item, other *timeline.Item) bool {
	return other.Run == item.Run && chartOf(other.File) == chartOf(item.File) && !other.IsHook() && (!item.BuiltIn() || other.Name == item.Name)
}

func mayMakeWorkloads(item *timeline.Item) bool {
	return !passiveKinds().MatchString(item.Kind) && secretCreatedBy(item) == "" && !strings.HasSuffix(item.Kind, "Issuer")
}

// missingPort returns the first of an edge's ports that none of its targets has.
func missingPort(to edge, targets []*timeline.Item, byNumber bool) facts.Dangling {
	for _, port := range to.ports {
		if port.Text() != "" && !slices.ContainsFunc(targets, func(target *timeline.Item) bool { return hasPort(target, port.Text(), byNumber) }) {
			return facts.Dangling{State: lacksPort, Path: port.Path, Port: port.Text(), Nearest: refs(targets[0]), Ports: portNames(targets[0], byNumber)}
		}
	}
	return facts.Dangling{}
}

// missingContainerPort returns the first of an edge's container ports that no pod behind its targets declares.
func (a *analyzer) missingContainerPort(to edge, targets []*timeline.Item) facts.Dangling {
	var workloads []*timeline.Item
	for _, target := range targets {
		if target.Workload != nil {
			workloads = append(workloads, target)
		} else if len(to.containerPorts) > 0 {
			workloads = append(workloads, a.selectedWorkloads(target)...)
		}
	}
	for _, port := range to.containerPorts {
		declares := func(workload *timeline.Item) bool {
			return asksForSidecar(workload.Workload) || slices.Contains(declaredPorts(workload), port.Text())
		}
		if port.Text() != "" && len(workloads) > 0 && !slices.ContainsFunc(workloads, declares) {
			return facts.Dangling{State: lacksPort, Path: port.Path, Port: port.Text(), Nearest: refs(workloads[0]), Ports: declaredPorts(workloads[0])}
		}
	}
	return facts.Dangling{}
}

// declaredPorts lists the names and the numbers of the ports that a workload's containers declare.
func declaredPorts(workload *timeline.Item) (ports []string) {
	for _, container := range workload.Workload.Containers {
		for _, port := range container.Ports {
			ports = append(ports, port.Name, strconv.Itoa(port.Number))
		}
	}
	return slices.DeleteFunc(ports, func(port string) bool { return port == "" })
}

// hasPort reports whether a Service or a workload's pods may have a port. Some controllers also go by the targetPort.
func hasPort(target *timeline.Item, wanted string, byNumber bool) bool {
	if target.Workload != nil {
		return asksForSidecar(target.Workload) || slices.Contains(portNames(target, false), wanted)
	}
	return !target.Is("Service") || typeOf(target) == "ExternalName" || slices.ContainsFunc(target.Get("spec", "ports").Items(), func(port manifest.Field) bool {
		return port.Get("name").Text() == wanted || byNumber && (port.Get("port").Text() == wanted || port.Get("targetPort").Text() == wanted)
	})
}

func portNames(target *timeline.Item, byNumber bool) (names []string) {
	if target.Workload != nil {
		names = backendOf(target).PortNames
	}
	field := "name"
	if byNumber {
		field = "port"
	}
	for _, port := range target.Get("spec", "ports").Items() {
		names = append(names, port.Get(field).Text())
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
