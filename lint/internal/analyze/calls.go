package analyze

import (
	"cmp"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// addBrokenCalls adds the Services that an object tells the API server to call, and that it cannot once the step has ended.
func (a *analyzer) addBrokenCalls(item *timeline.Item) {
	// An upgrade that renders nothing anew has the install's calls.
	if earlier := item.Run.Earlier; earlier != nil && len(earlier.Files) > 0 && len(item.Run.Files) > 0 && &earlier.Files[0] == &item.Run.Files[0] {
		return
	}
	for _, config := range cluster.ClientConfigs(item) {
		service := config.Get("service")
		if !service.Set() || !item.IsLiveAt(item.Run.End) {
			continue
		}
		call := facts.BrokenCall{
			Path: service.Get("name").Path, FailsClosed: true,
			Service: service.Get("name").Text(), Namespace: service.Get("namespace").Text(), Port: service.Get("port").Int(443),
		}
		problem, by := a.routeProblem(item, config)
		if problem == "" {
			problem, by = a.certificateProblem(item, config)
		}
		if problem == "" || problem == unknownBackend {
			continue
		}
		for _, w := range a.webhooksOf(item) {
			if slices.Equal(w.Get("clientConfig").Path, config.Path) {
				call.Webhook, call.Resources, call.FailsClosed = w.Get("name").Text(), w.resources(), w.failsClosed
			}
		}
		call.Object, call.Step, call.Problem, call.By = item.Ref(), item.Run.Info, problem, refs(by)
		a.found.BrokenCalls = append(a.found.BrokenCalls, call)
	}
}

// ownServiceFor returns the Service of an item's release that a call into that release's namespace must be meant for,
// since it has the port. It returns nil if there is none, or if something may make the other Service or correct the call.
func (a *analyzer) ownServiceFor(item *timeline.Item, config manifest.Field) *timeline.Item {
	run, key := item.Run, calledService(config)
	isGiven := func(_, text string) bool { return manifest.HasWord(text, key.Name) }
	if run.Partial || run.Unrendered == nil || key.Namespace != run.Release.Namespace || run.Unrendered.HasText(isGiven) {
		return nil
	}
	for _, access := range []cluster.Access{
		{Verbs: []string{"update", "patch"}, Group: item.Group, Resource: kube.Plural(item.Kind), Name: item.Name},
		{Verbs: []string{"create"}, Resource: "services", Namespace: key.Namespace},
	} {
		if slices.ContainsFunc(run.Items, func(w *timeline.Item) bool { return w.Workload != nil && len(a.Grants(w, access)) > 0 }) {
			return nil
		}
	}
	for _, service := range run.OfKind("Service") {
		hasPort := slices.ContainsFunc(portsOf(service), func(port facts.ServicePort) bool { return port.Port == config.Get("service", "port").Int(443) })
		if hasPort && service.Namespace == key.Namespace {
			return service
		}
	}
	return nil
}

const unknownBackend = "unknown"

func calledService(config manifest.Field) timeline.ObjectKey {
	return timeline.BuiltInKey("Service", config.Get("service", "namespace").Text(), config.Get("service", "name").Text())
}

// serversOf returns all versions of the long-running workloads behind any version of a Service.
func (a *analyzer) serversOf(service timeline.ObjectKey) []*timeline.Item {
	var servers []*timeline.Item
	for _, version := range a.Versions(service) {
		servers = append(servers, a.selectedWorkloads(version)...)
	}
	slices.SortStableFunc(servers, func(x, y *timeline.Item) int { return cmp.Compare(x.AppliedAt, y.AppliedAt) })
	return slices.DeleteFunc(slices.Compact(servers), func(server *timeline.Item) bool { return server.Workload.RunsToCompletion })
}

// routeProblem follows a call of the API server's to the pods that answer it. It returns unknownBackend, a value of
// facts.BrokenCall.Problem with the object that shows it, or nothing.
func (a *analyzer) routeProblem(item *timeline.Item, config manifest.Field) (problem string, by *timeline.Item) {
	run, key := item.Run, calledService(config)
	services := a.Versions(key)
	if len(services) == 0 {
		// A file of crds/ cannot know the release's namespace, so its operator corrects it.
		if namesake := a.namesake(item, key); namesake != nil && item.Phase != timeline.PhaseCRDs {
			return "other-namespace", namesake
		}
		if key.Namespace == run.Release.Namespace && !run.Partial && isChartMadeName(item, key.Name) {
			return "no-service", nil
		}
		if own := a.ownServiceFor(item, config); own != nil {
			return "no-service", own
		}
		return unknownBackend, nil
	}
	service := cmp.Or(a.LiveAt(key, run.End), services[len(services)-1])
	if typeOf(service) == "ExternalName" || len(selectorOf(service)) == 0 {
		return unknownBackend, nil
	}
	ports, servers := portsOf(service), a.serversOf(key)
	at := slices.IndexFunc(ports, func(port facts.ServicePort) bool { return port.Port == config.Get("service", "port").Int(443) })
	switch {
	case at < 0:
		return "no-port", service
	case len(servers) == 0 && run.Partial:
		return unknownBackend, nil
	case !slices.ContainsFunc(servers, (*timeline.Item).StartsPods):
		return "no-pods", service
	}
	for _, server := range servers {
		if server.IsLiveAt(run.End) {
			if by = a.Blocker(nil, server, containerPort(server, ports[at]), run.End); by == nil {
				return "", nil
			}
			problem = "blocked"
		}
	}
	return problem, by
}
