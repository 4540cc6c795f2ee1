package plan

import (
	"slices"

	"github.com/chartguard/chartguard/lint/internal/facts"
)

func (p *Plan) establishWebhooks() {
	for _, configuration := range p.webhookConfigurations() {
		if !configuration.step.Declared {
			continue
		}
		for _, w := range p.webhooksOf(configuration) {
			p.establishWebhook(w)
			if len(w.servers) > 0 {
				p.establishAdmissions(w)
			}
		}
	}
}

func (p *Plan) establishWebhook(w *webhook) {
	configuration := w.configuration
	described := facts.Webhook{
		Object: configuration.Ref(), Step: configuration.step.facts, Path: w.Path, Name: w.Get("name").Text(),
		FailsClosed: w.failsClosed, Conditional: w.conditional(), Service: w.service.name, Backend: p.backendState(w),
		Alone: !slices.ContainsFunc(p.steps, func(s *step) bool { return !s.sameRelease(configuration.step) }),
	}
	for _, rule := range w.rules {
		described.Resources = append(described.Resources, rule.resources...)
	}
	slices.Sort(described.Resources)
	described.Resources = slices.Compact(described.Resources)
	for _, server := range w.servers {
		if server.outlasts(configuration.step) {
			registered := p.liveAt(configuration.identity(), server.at) != nil
			described.Servers = append(described.Servers, facts.Server{
				Object: server.Ref(), Gate: server.gateFacts(), Intercepted: p.intercepts(w, podRequest(server)),
				AfterWebhook: registered && (server.previous == nil || p.restarts(server)),
			})
		}
	}
	p.Facts.Webhooks = append(p.Facts.Webhooks, described)
}

func (p *Plan) backendState(w *webhook) string {
	s, services := w.configuration.step, p.versions[w.service]
	if len(services) == 0 {
		if w.service.namespace == s.Release.Namespace && !s.Partial && ownName(w.configuration, w.service.name) {
			return "no-service"
		}
		return "unknown"
	}
	service, port := services[len(services)-1], w.Get("clientConfig", "service", "port").Int(443)
	switch {
	case typeOf(service) == "ExternalName" || len(selectorOf(service)) == 0:
		return "unknown"
	case !slices.ContainsFunc(portsOf(service), func(offered facts.ServicePort) bool { return offered.Port == port }):
		return "no-port"
	case slices.ContainsFunc(w.servers, p.starts):
		return "found"
	case len(w.servers) == 0 && s.Partial:
		return "unknown"
	}
	return "no-pods"
}

// establishAdmissions finds the requests that reach a webhook while it may have no endpoint.
func (p *Plan) establishAdmissions(w *webhook) {
	for _, item := range p.items {
		unordered := item.step.unordered(w.configuration.step)
		if !item.step.Declared || !unordered && !w.configuration.current(item.at) {
			continue
		}
		if !w.watchesGroup(item.Group) && (item.Workload == nil || !w.watchesGroup("")) {
			continue
		}
		server, state := w.servers[0], "unordered"
		if !unordered {
			if server, state = p.serverState(w, item); state == "" {
				continue
			}
		}
		r, sent := p.objectRequest(item)
		intercepted := sent && p.intercepts(w, r)
		// A controller tries a pod again until the webhook answers, unless the wait for that pod holds the server back.
		forPods := !intercepted && item.Workload != nil && item.gate != 0 && item.gate < server.at && !unordered &&
			p.intercepts(w, podRequest(item))
		if intercepted || forPods {
			p.Facts.Admissions = append(p.Facts.Admissions, facts.Admission{
				Object: item.Ref(), Step: item.step.facts, Operation: r.operation, ForPods: forPods,
				Configuration: w.configuration.Ref(), Webhook: w.Get("name").Text(), FailsClosed: w.failsClosed,
				Conditional: w.conditional(), Service: w.service.name,
				Server: server.Ref(), ServerStep: server.step.facts, ServerGate: server.gateFacts(), State: state,
				Paused: slices.ContainsFunc(p.pauses, func(pause moment) bool { return server.at < pause && pause < item.at }),
			})
		}
	}
}

// serverState says why no server is known to be ready when an item is applied. The state is empty if one is.
func (p *Plan) serverState(w *webhook, item *Item) (server *Item, state string) {
	server, state = w.servers[0], "not-applied"
	for _, candidate := range w.servers {
		if !candidate.current(item.at) || !p.starts(candidate) {
			continue
		}
		server, state = candidate, "starting"
		for version := candidate; version != nil; version = version.previous {
			if version.gate != 0 && version.gate < item.at || p.awaitedByHook(w, version, item) {
				return nil, ""
			}
			if p.restarts(version) {
				server, state = version, "restarting"
				break
			}
		}
	}
	return server, state
}

// awaitedByHook reports whether a Job that ends before the item is applied waits for the server or its Service.
func (p *Plan) awaitedByHook(w *webhook, server, item *Item) bool {
	for _, job := range p.workloads {
		if job.Workload.Ends && server.at < job.gate && job.gate < item.at {
			for _, script := range job.Workload.Scripts {
				if mayWait(script.Command) && (script.Mentions(server.Name) || script.Mentions(w.service.name)) {
					return true
				}
			}
		}
	}
	return false
}

// Overtaken returns an item of other, with a webhook's configuration that intercepts it,
// that this plan applies before that configuration and the other after it.
func (p *Plan) Overtaken(other *Plan) (item, configuration *Item) {
	for _, configuration := range other.webhookConfigurations() {
		if !configuration.step.Declared || configuration.previous != nil {
			continue
		}
		webhooks := other.webhooksOf(configuration)
		for _, item := range configuration.step.items {
			own, ownConfiguration := p.versions[item.identity()], p.versions[configuration.identity()]
			if item.at < configuration.at || len(own) == 0 || len(ownConfiguration) == 0 || own[0].at > ownConfiguration[0].at {
				continue
			}
			if r, sent := other.objectRequest(item); sent && slices.ContainsFunc(webhooks, func(w *webhook) bool { return other.intercepts(w, r) }) {
				return item, configuration
			}
		}
	}
	return nil, nil
}
