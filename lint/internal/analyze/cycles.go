package analyze

import (
	"regexp"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

var (
	pollLoop      = regexp.MustCompile(`(\buntil|\bwhile !)[^\n;]*(\b(nc|curl|wget)\b|_isready)[^\n;]*`)
	loopCanGiveUp = regexp.MustCompile(`\bbreak\b|\bexit 0\b|(\buntil|\bwhile !)[^\n;]*(\|\| *\[|&& *\[)`)
)

// polledServices returns the Services that a script asks again and again until they answer.
func (a *analyzer) polledServices(item *timeline.Item, script manifest.Script) []*timeline.Item {
	if !mayWait(script.Command) || loopCanGiveUp.MatchString(script.Command) {
		return nil
	}
	var services []*timeline.Item
	for _, poll := range pollLoop.FindAllString(script.Command, -1) {
		for _, host := range hostsIn(poll) {
			if service := a.LiveAt(timeline.BuiltInKey("Service", item.Namespace, host[0]), item.Run.End); service != nil && answersTo(service, host) {
				services = append(services, service)
			}
		}
	}
	return services
}

var (
	dnsLoop   = regexp.MustCompile(`(?:\buntil|\bwhile !) +(?:nslookup|getent a?hosts|host|ping -c ?1) +["']?(?:[a-z][-a-z0-9]*-\d+\.)?([a-z][-a-z0-9]*)`)
	branching = regexp.MustCompile(`\b(if|case|exit|break|timeout)\b|&&|\|\|`)
)

// awaitedOwnDNSName returns the item's own headless Service, if a script waits unconditionally for its DNS name or
// for a pod's name under it. Such names are published only for ready pods, so the wait never ends.
func (a *analyzer) awaitedOwnDNSName(item *timeline.Item, script manifest.Script) *timeline.Item {
	for _, match := range dnsLoop.FindAllStringSubmatch(script.Command, -1) {
		for _, service := range a.selectedBy[item] {
			spec := service.Get("spec")
			if service.Name == match[1] && spec.Get("clusterIP").Text() == "None" && !spec.Get("publishNotReadyAddresses").True() &&
				a.onlyBackend(service) == item && !branching.MatchString(script.Command) {
				return service
			}
		}
	}
	return nil
}

// blocker is a container that holds its pod back until a workload is ready or complete.
type blocker struct {
	container facts.Container
	// through is what the container names: the workload itself, or a Service with no other workload behind it.
	through, workload *timeline.Item
}

// blockers lists the waits that a workload's first pods must get past to become ready or complete.
func (a *analyzer) blockers(item *timeline.Item) []blocker {
	if item.Previous != nil || !item.StartsPods() {
		return nil
	}
	var found []blocker
	for _, waiting := range a.waitingContainers(item) {
		if !mayWait(waiting.text) {
			continue
		}
		container, script := waiting.Container, waiting.script
		for _, service := range a.polledServices(item, script) {
			// A Job may call a container beside it, and a StatefulSet's later pods may wait for its first.
			if server := a.onlyBackend(service); server != nil && (server != item || container.Init && item.Kind != "StatefulSet") {
				found = append(found, blocker{container, service, server})
			}
		}
		if service := a.awaitedOwnDNSName(item, script); service != nil && container.Init {
			found = append(found, blocker{container, service, item})
		}
		for _, versions := range a.awaitedByName(item, waiting.text) {
			if first := versions[0]; first != item && first.Workload != nil {
				found = append(found, blocker{container, first, first})
			}
		}
	}
	return found
}

// circularNeed looks for workloads that wait for each other in a cycle. To report a cycle once, the need has a State
// only if the item is the last of them to be applied.
func (a *analyzer) circularNeed(item *timeline.Item) facts.Need {
	seen := map[*timeline.Item]bool{}
	var pathBack func(from *timeline.Item) []blocker
	pathBack = func(from *timeline.Item) []blocker {
		for _, next := range a.blockers(from) {
			if next.workload == item {
				return []blocker{next}
			}
			if !seen[next.workload] && next.workload.AppliedAt < item.AppliedAt && next.workload.IsLiveAt(item.AppliedAt) {
				seen[next.workload] = true
				if rest := pathBack(next.workload); rest != nil {
					return append([]blocker{next}, rest...)
				}
			}
		}
		return nil
	}
	cycle := pathBack(item)
	if cycle == nil {
		return facts.Need{}
	}
	first := cycle[0]
	need := facts.Need{
		Path: first.container.Path, Kind: first.through.Kind, Name: first.through.Name, State: needCircular,
		Inferred: "container " + first.container.Name + " waits for it",
	}
	for _, link := range cycle {
		need.Provider = append(need.Provider, link.workload.Ref())
	}
	return need
}
