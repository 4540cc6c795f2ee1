package analyze

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/cluster"
	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/script"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// serviceAt returns the Service that a host names to a pod, directly or through the name of a pod under it. If the case
// has none, the key has a Name only if the host can be nothing but a Service of the cluster.
func (a *analyzer) serviceAt(host, namespace string) timeline.ObjectKey {
	labels := strings.Split(host, ".")
	end := slices.Index(labels, "svc")
	if end < 0 && len(labels) > 2 && labels[len(labels)-1] == script.Unknown {
		end = len(labels) - 1
	}
	key := func(name, in string) timeline.ObjectKey {
		if !script.IsKnown(in) {
			in = namespace
		}
		return timeline.BuiltInKey("Service", in, name)
	}
	if end >= 0 {
		labels = labels[:end]
	}
	var candidates []timeline.ObjectKey
	switch len(labels) {
	case 1:
		candidates = append(candidates, key(labels[0], namespace))
	case 2:
		candidates = append(candidates, key(labels[0], labels[1]), key(labels[1], namespace))
	case 3:
		candidates = append(candidates, key(labels[1], labels[2]))
	default:
		return timeline.ObjectKey{}
	}
	if at := slices.IndexFunc(candidates, func(candidate timeline.ObjectKey) bool { return len(a.Versions(candidate)) > 0 }); at >= 0 {
		return candidates[at]
	}
	if script.IsKnown(strings.Join(labels, "")) && (end >= 0 || candidates[0].Namespace == namespace) {
		return candidates[0]
	}
	return timeline.ObjectKey{}
}

// connectionNeed returns a need with a State if a connection of a workload's pods cannot succeed in time.
func (a *analyzer) connectionNeed(item *timeline.Item, connection script.Connection) facts.Need {
	key := a.serviceAt(connection.Host, item.Namespace)
	need, service := missed(item, a.Versions(key)), a.InTimeFor(item, key)
	switch {
	case key.Name == "":
	case connection.Guessed:
		// An address that is only given to a program counts where the order within the step rules it out.
		if need.State != needLate || a.Item(need.Provider[0].ID).Run != item.Run {
			return facts.Need{}
		}
	case len(a.Versions(key)) == 0:
		need = a.absentNeed(item, key)
	case service != nil:
		need = a.routeNeed(item, service, connection)
	}
	need.Inferred = "connects to it"
	return need
}

// absentNeed returns a need with a State for an object that a script asks for, that no step applies, and that the chart
// seems to take for its own.
func (a *analyzer) absentNeed(item *timeline.Item, key timeline.ObjectKey) facts.Need {
	need := facts.Need{
		Kind: key.Kind, Name: key.Name, State: needAbsent, Provider: refs(a.namesake(item, key)),
		ChartMadeName: key.Namespace == item.Namespace && isChartMadeName(item, key.Name),
	}
	if !need.ChartMadeName && len(need.Provider) == 0 || a.MayHave(key, 0, item.Deadline(), "create", "apply") {
		return facts.Need{}
	}
	need.SuppliedElsewhere = item.Run.Partial || a.operatorMayMake(key.Name)
	return need
}

// routeNeed follows a connection from a Service that exists to the pods behind it.
func (a *analyzer) routeNeed(item, service *timeline.Item, connection script.Connection) facts.Need {
	isHeadless := isHeadless(service)
	if typeOf(service) == "ExternalName" || connection.LookupOnly && !isHeadless {
		return facts.Need{}
	}
	need := facts.Need{Kind: service.Kind, Name: service.Name, Detail: strconv.Itoa(connection.Port)}
	// The name of a headless Service leads straight to the pods.
	target := facts.ServicePort{Target: connection.Port}
	if ports := portsOf(service); connection.Port != 0 && !isHeadless {
		at := slices.IndexFunc(ports, func(port facts.ServicePort) bool { return port.Port == connection.Port })
		if at < 0 {
			need.State, need.Provider = needNoPort, refs(service)
			return need
		}
		target = ports[at]
	}
	servers := a.selectedWorkloads(service)
	if late := missed(item, servers); late.State != "" {
		return late
	}
	for _, server := range servers {
		if !item.GetsInTime(server) {
			continue
		}
		policy := a.Blocker(item, server, containerPort(server, target), item.PodsStartAt())
		if policy == nil || connection.LookupOnly || server.Key() == item.Key() {
			return facts.Need{}
		}
		need.State, need.Provider = needBlocked, refs(policy)
	}
	return need
}

func isHeadless(service *timeline.Item) bool {
	return service.Get("spec", "clusterIP").Text() == "None"
}

// containerPort returns the port of a workload to which a Service's port leads.
func containerPort(workload *timeline.Item, port facts.ServicePort) cluster.Port {
	for _, container := range workload.Workload.Containers {
		for _, declared := range container.Ports {
			if declared.Number == port.Target || port.TargetName != "" && declared.Name == port.TargetName {
				return cluster.Port{Number: declared.Number, Name: declared.Name}
			}
		}
	}
	return cluster.Port{Number: port.Target}
}
