package analyze

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/script"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// obstacle is why a call cannot succeed in time, and how it turns out instead.
type obstacle struct {
	call   *script.Call
	need   facts.Need
	status script.Status
}

// scriptNeeds returns, for each container that holds a workload back, what its script cannot do without and does not get.
func (a *analyzer) scriptNeeds(item *timeline.Item) []facts.Need {
	var needs []facts.Need
	for _, w := range a.waitingContainers(item) {
		need := a.decidingNeed(item, w)
		if need.State == "" {
			need = a.guessedNeed(item, w)
		}
		if need.State != "" {
			need.Path, need.Inferred = w.Path, "container "+w.Name+" "+need.Inferred
			needs = append(needs, need)
		}
	}
	return needs
}

// decidingNeed returns the first obstacle that keeps a script from succeeding, or a need without a State.
func (a *analyzer) decidingNeed(item *timeline.Item, w waitingContainer) facts.Need {
	var obstacles []obstacle
	all := map[string]script.Status{}
	for _, call := range w.process.Calls {
		if found := a.obstacleTo(item, w, call); found.need.State != "" {
			obstacles, all[call.ID] = append(obstacles, found), found.status
		}
	}
	if len(obstacles) == 0 {
		return facts.Need{}
	}
	for _, o := range obstacles {
		// A hook that gives up polling goes on to the work for which it waited, if it has any.
		hasWork := len(w.process.Calls) > 1 || w.Init || slices.ContainsFunc(w.process.Programs, func(line string) bool {
			return !slices.ContainsFunc(o.call.Connections, func(polled script.Connection) bool { return manifest.HasWord(line, polled.Host) })
		})
		pollsInVain := hasWork && item.IsHook() && o.call.Certain && o.call.Repeated && len(o.call.Connections) > 0
		if pollsInVain || w.failsIf(map[string]script.Status{o.call.ID: o.status}) {
			return o.need
		}
	}
	if len(obstacles) > 1 && w.failsIf(all) {
		return obstacles[0].need
	}
	// A request under a condition is refused all the same when its turn comes.
	if at := slices.IndexFunc(obstacles, func(o obstacle) bool { return o.need.State == needForbidden && !o.call.Certain }); at >= 0 && w.mustExit {
		obstacles[at].need.Conditional = true
		return obstacles[at].need
	}
	return facts.Need{}
}

func (a *analyzer) obstacleTo(item *timeline.Item, w waitingContainer, call *script.Call) obstacle {
	for _, connection := range w.connections(call) {
		if need := a.connectionNeed(item, connection); need.State != "" {
			return obstacle{call, need, script.Fails}
		}
	}
	for _, asked := range call.Requests {
		request := a.Resolve(item, asked)
		isOwnWork := a.isOwnWork(item, w, call, request)
		if need := a.accessNeed(item, w, request, isOwnWork); need.State != "" {
			return obstacle{call, need, script.Fails}
		}
		if need, status := a.subjectNeed(item, request); need.State != "" && !isOwnWork {
			return obstacle{call, need, status}
		}
	}
	return obstacle{}
}
