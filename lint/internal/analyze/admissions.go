package analyze

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/script"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

func (a *analyzer) addWebhooks() {
	for _, configuration := range a.webhookConfigurations() {
		if !configuration.Run.Declared {
			continue
		}
		for _, w := range a.webhooksOf(configuration) {
			if !configuration.Run.IsRunning() {
				a.addWebhook(w)
			}
			if len(w.servers) > 0 {
				a.addAdmissions(w)
			}
		}
	}
}

func (a *analyzer) addWebhook(w *webhook) {
	configuration := w.configuration
	described := facts.Webhook{
		Object: configuration.Ref(), Step: configuration.Run.Info, Path: w.Path, Name: w.Get("name").Text(),
		FailsClosed: w.failsClosed, Conditional: w.conditional(), Service: w.service.Name, Backend: a.backendState(w), Resources: w.resources(),
		Broad: w.isBroad(), Alone: !slices.ContainsFunc(a.Runs(), func(s *timeline.Run) bool { return !s.SameRelease(configuration.Run) }),
	}
	for _, server := range w.servers {
		if server.Outlasts(configuration.Run) {
			registered := a.LiveAt(configuration.Key(), server.AppliedAt) != nil
			described.Servers = append(described.Servers, facts.Server{
				Object: server.Ref(), AwaitedPods: server.AwaitedPods(), Intercepted: a.intercepts(w, podRequest(server)),
				AfterWebhook: registered && (server.Previous == nil || server.HasDowntime()),
			})
		}
	}
	a.found.Webhooks = append(a.found.Webhooks, described)
}

// backendState says whether a webhook's Service, its port and its pods exist, as a value of facts.Webhook.Backend.
func (a *analyzer) backendState(w *webhook) string {
	switch problem, _ := a.routeProblem(w.configuration, w.Get("clientConfig")); problem {
	case "", "blocked":
		return "found"
	case "other-namespace":
		return "no-service"
	default:
		return problem
	}
}

// addAdmissions finds the requests that reach a webhook while it may have no endpoint.
func (a *analyzer) addAdmissions(w *webhook) {
	for _, item := range a.Items() {
		unordered := item.Run.UnorderedWith(w.configuration.Run)
		// A webhook that is only upgraded answers before and after.
		if item.Run.IsRunning() || unordered && w.configuration.Previous != nil && w.configuration.Previous.Run.IsRunning() {
			continue
		}
		if !item.Run.Declared || item.Run.CountsOn(w.configuration.Run) || !unordered && !w.configuration.IsLiveAt(item.AppliedAt) {
			continue
		}
		if !w.watchesGroup(item.Group) && (item.Workload == nil || !w.watchesGroup("")) {
			continue
		}
		server, state := w.servers[0], "unordered"
		if !unordered {
			if server, state = a.serverState(w, item); state == "" {
				continue
			}
		}
		r, sent := a.objectRequest(item)
		intercepted := sent && a.intercepts(w, r)
		// A controller retries a refused pod until the webhook answers. That fails only if the webhook's server is applied
		// after the wait for that pod.
		forPods := !intercepted && item.Workload != nil && item.ReadyBy != 0 && item.ReadyBy < server.AppliedAt && !unordered &&
			a.intercepts(w, podRequest(item))
		if intercepted || forPods {
			r.forPods = forPods
			a.addAdmission(w, r, item.Run, server, state)
		}
	}
}

func (a *analyzer) addAdmission(w *webhook, r request, run *timeline.Run, server *timeline.Item, state string) {
	a.found.Admissions = append(a.found.Admissions, facts.Admission{
		Object: r.item.Ref(), Step: run.Info, Operation: r.operation, ForPods: r.forPods,
		Configuration: w.configuration.Ref(), Webhook: w.Get("name").Text(), FailsClosed: w.failsClosed,
		Conditional: w.conditional(), Service: w.service.Name,
		Server: server.Ref(), ServerStep: server.Run.Info, ServerAwaitedPods: server.AwaitedPods(), State: state,
		Paused: a.PausesBetween(server.AppliedAt, r.at),
	})
}

// serverState says why no workload behind a webhook is known to be ready when an item is applied, as a value of
// facts.Admission.State. The state is empty if one is ready.
func (a *analyzer) serverState(w *webhook, item *timeline.Item) (server *timeline.Item, state string) {
	server, state = w.servers[0], "not-applied"
	for _, candidate := range w.servers {
		if !candidate.IsLiveAt(item.AppliedAt) || !candidate.StartsPods() {
			continue
		}
		server, state = candidate, "starting"
		for version := candidate; version != nil; version = version.Previous {
			if version.Run.IsRunning() || version.ReadyBy != 0 && version.ReadyBy < item.AppliedAt || a.awaitedByHook(w, version, item) {
				return nil, ""
			}
			if version.HasDowntime() && !version.Run.UnorderedWith(item.Run) {
				server, state = version, "restarting"
				break
			}
		}
	}
	return server, state
}

// awaitedByHook reports whether a Job that ends before the item is applied waits for the server or its Service.
func (a *analyzer) awaitedByHook(w *webhook, server, item *timeline.Item) bool {
	for _, job := range a.Workloads() {
		if job.Workload.RunsToCompletion && server.AppliedAt < job.ReadyBy && job.ReadyBy < item.AppliedAt {
			for i := range job.Workload.Containers {
				if slices.ContainsFunc(a.Process(job, i).Calls, func(call *script.Call) bool { return mayWaitFor(call, server.Name, w.service.Name) }) {
					return true
				}
			}
		}
	}
	return false
}

// mayWaitFor reports whether a call is a wait that may be for an object of one of some names.
func mayWaitFor(call *script.Call, names ...string) bool {
	waits := call.Repeated || strings.Contains(call.ID, "--retry") || slices.ContainsFunc(call.Connections, func(c script.Connection) bool { return c.Guessed })
	for _, request := range call.Requests {
		if waits = waits || request.Command == "wait" || request.Command == "rollout status"; waits && (request.Name == "" || !script.IsKnown(request.Name)) {
			return true
		}
	}
	return waits && slices.ContainsFunc(names, func(name string) bool { return manifest.HasWord(call.ID, name) })
}

// NewlyIntercepted compares one case under two versions of Helm. It returns an item of to, and the
// configuration of a webhook that intercepts it, if from applies the item before that configuration and to after it.
func NewlyIntercepted(from, to *cluster.State) (item, configuration *timeline.Item) {
	other := newAnalyzer(to)
	for _, configuration := range other.webhookConfigurations() {
		if !configuration.Run.Declared || configuration.Run.IsRunning() || configuration.Previous != nil {
			continue
		}
		webhooks := other.webhooksOf(configuration)
		for _, item := range configuration.Run.Items {
			own, ownConfiguration := from.Versions(item.Key()), from.Versions(configuration.Key())
			if item.AppliedAt < configuration.AppliedAt || len(own) == 0 || len(ownConfiguration) == 0 || own[0].AppliedAt > ownConfiguration[0].AppliedAt {
				continue
			}
			if r, sent := other.objectRequest(item); sent && slices.ContainsFunc(webhooks, func(w *webhook) bool { return other.intercepts(w, r) }) {
				return item, configuration
			}
		}
	}
	return nil, nil
}
