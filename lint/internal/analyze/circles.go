package analyze

import (
	"regexp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

var (
	polls   = regexp.MustCompile(`(\buntil|\bwhile !)[^\n;]*(\b(nc|curl|wget)\b|_isready)[^\n;]*`)
	givesUp = regexp.MustCompile(`\bbreak\b|\bexit 0\b|(\buntil|\bwhile !)[^\n;]*(\|\| *\[|&& *\[)`)
)

// polledServices returns the Services that a script asks again and again until they answer.
func (a *analyzer) polledServices(item *timeline.Item, script manifest.Script) []*timeline.Item {
	if !mayWait(script.Command) || givesUp.MatchString(script.Command) {
		return nil
	}
	var services []*timeline.Item
	for _, poll := range polls.FindAllString(script.Command, -1) {
		for _, host := range hostsIn(poll) {
			if service := a.LiveAt(timeline.BuiltInKey("Service", item.Namespace, host[0]), item.Run.End); service != nil && answersTo(service, host) {
				services = append(services, service)
			}
		}
	}
	return services
}

var (
	resolves    = regexp.MustCompile(`(?:\buntil|\bwhile !) +(?:nslookup|getent a?hosts|host|ping -c ?1) +["']?(?:[a-z][-a-z0-9]*-\d+\.)?([a-z][-a-z0-9]*)`)
	conditional = regexp.MustCompile(`\b(if|case|exit|break|timeout)\b|&&|\|\|`)
)

// unresolvable returns a headless Service of the item alone whose name, or a pod's under it, a script waits for come what may.
// Such names are published only for ready pods.
func (a *analyzer) unresolvable(item *timeline.Item, script manifest.Script) *timeline.Item {
	for _, match := range resolves.FindAllStringSubmatch(script.Command, -1) {
		for _, service := range a.selectedBy[item] {
			spec := service.Get("spec")
			if service.Name == match[1] && spec.Get("clusterIP").Text() == "None" && !spec.Get("publishNotReadyAddresses").True() &&
				a.onlyServer(service) == item && !conditional.MatchString(script.Command) {
				return service
			}
		}
	}
	return nil
}

// onlyServer returns the first version of the one workload behind a Service, or nil.
func (a *analyzer) onlyServer(service *timeline.Item) *timeline.Item {
	servers := a.selected(service)
	if len(servers) == 0 || slices.ContainsFunc(servers, func(other *timeline.Item) bool { return other.Key() != servers[0].Key() }) {
		return nil
	}
	return servers[0]
}

// holdUp is a container that does not end before a workload is ready or done.
type holdUp struct {
	container facts.Container
	// through is the workload, or a Service that has no other behind it.
	through, workload *timeline.Item
}

// holdUps lists what a workload's first pods wait for before they can be ready or done.
func (a *analyzer) holdUps(item *timeline.Item) []holdUp {
	if item.Previous != nil || !item.StartsPods() {
		return nil
	}
	var found []holdUp
	for i, container := range item.Workload.Containers {
		if !container.Init && !item.Workload.Ends || item.Get(container.Path...).Get("restartPolicy").Text() == "Always" {
			continue
		}
		if text, _ := a.withFiles(item, i); !mayWait(container.Name + " " + container.Image + " " + text) {
			continue
		}
		script := a.expand(item, i)
		for _, service := range a.polledServices(item, script) {
			// A Job may call a container beside it, and a StatefulSet's later pods may wait for its first.
			if server := a.onlyServer(service); server != nil && (server != item || container.Init && item.Kind != "StatefulSet") {
				found = append(found, holdUp{container, service, server})
			}
		}
		if service := a.unresolvable(item, script); service != nil && container.Init {
			found = append(found, holdUp{container, service, item})
		}
		for _, versions := range a.awaitedByName(item, container.Name+" "+container.Image+" "+script.Command) {
			if first := versions[0]; first != item && first.Workload != nil {
				found = append(found, holdUp{container, first, first})
			}
		}
	}
	return found
}

// circularNeed has a State if the item closes a circle of waits, as the last of its workloads to be applied.
func (a *analyzer) circularNeed(item *timeline.Item) facts.Need {
	seen := map[*timeline.Item]bool{}
	var wayBack func(from *timeline.Item) []holdUp
	wayBack = func(from *timeline.Item) []holdUp {
		for _, next := range a.holdUps(from) {
			if next.workload == item {
				return []holdUp{next}
			}
			if !seen[next.workload] && next.workload.AppliedAt < item.AppliedAt && next.workload.IsLiveAt(item.AppliedAt) {
				seen[next.workload] = true
				if rest := wayBack(next.workload); rest != nil {
					return append([]holdUp{next}, rest...)
				}
			}
		}
		return nil
	}
	circle := wayBack(item)
	if circle == nil {
		return facts.Need{}
	}
	first := circle[0]
	need := facts.Need{
		Path: first.container.Path, Kind: first.through.Kind, Name: first.through.Name, State: needCircular,
		Inferred: "container " + first.container.Name + " waits for it",
	}
	for _, link := range circle {
		need.Provider = append(need.Provider, link.workload.Ref())
	}
	return need
}
