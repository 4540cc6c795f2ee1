package analyze

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

func portsOf(service *timeline.Item) []facts.ServicePort {
	var ports []facts.ServicePort
	for _, port := range service.Get("spec", "ports").Items() {
		described := facts.ServicePort{Path: port.Get("targetPort").Path, Port: port.Get("port").Int(0), Protocol: protocolOf(port)}
		if described.Target, described.TargetName = manifest.PortOf(port.Get("targetPort")); described.TargetName == "" {
			described.Target = cmp.Or(described.Target, described.Port)
		}
		ports = append(ports, described)
	}
	return ports
}

func protocolOf(port manifest.Field) string { return cmp.Or(port.Get("protocol").Text(), "TCP") }

func typeOf(service *timeline.Item) string {
	kind, _ := specOf(service)["type"].(string)
	return cmp.Or(kind, "ClusterIP")
}

// nodePortFields returns the node ports that a Service names, each number once.
func nodePortFields(service *timeline.Item) []manifest.Field {
	if kind := typeOf(service); kind != "NodePort" && kind != "LoadBalancer" {
		return nil
	}
	var fields []manifest.Field
	for _, port := range service.Get("spec", "ports").Items() {
		if field := port.Get("nodePort"); field.Int(0) != 0 && !hasNumber(fields, field.Int(0)) {
			fields = append(fields, field)
		}
	}
	return fields
}

func hasNumber(fields []manifest.Field, number int) bool {
	return slices.ContainsFunc(fields, func(field manifest.Field) bool { return field.Int(0) == number })
}

func (a *analyzer) nodePorts(item *timeline.Item) []facts.NodePort {
	var ports []facts.NodePort
	for _, field := range nodePortFields(item) {
		port := facts.NodePort{Path: field.Path, Port: field.Int(0)}
		for _, other := range a.OfKind("Service") {
			// Helm stops at the first refusal, while other deployers go on and may free the port.
			holds := other.IsLiveAt(item.AppliedAt) && (item.Run.Info.Deployer == "helm" || other.IsLiveAt(item.Run.End))
			if holds && other.Key() != item.Key() && hasNumber(nodePortFields(other), port.Port) {
				port.Holders = append(port.Holders, other.Ref())
			}
		}
		ports = append(ports, port)
	}
	return ports
}

func (a *analyzer) addService(item *timeline.Item) {
	wait := item.Run.Info.Wait
	if item.Kind == "Ingress" {
		if wait == timeline.WaitHealth {
			a.found.Services = append(a.found.Services, facts.Service{Object: item.Ref(), Step: item.Run.Info, Type: "Ingress", AwaitsAddress: true})
		}
		return
	}
	service := facts.Service{
		Object: item.Ref(), Step: item.Run.Info, Type: typeOf(item), Ports: portsOf(item),
		Annotations: item.Annotations, NodePorts: a.nodePorts(item),
	}
	service.AwaitsAddress = service.Type == "LoadBalancer" &&
		(wait == timeline.WaitHealth || wait == timeline.WaitLegacy && item.Phase == timeline.PhaseRegular && len(item.Get("spec", "externalIPs").List()) == 0)
	for _, workload := range a.selectedWorkloads(item) {
		if workload.Outlasts(item.Run) {
			service.Backends = append(service.Backends, backendOf(workload))
		}
	}
	if len(service.Backends) == 0 && service.Type != "ExternalName" && len(selectorOf(item)) > 0 {
		service.NearMisses = a.nearMisses(item, service.Ports)
	}
	if service.Type != "LoadBalancer" && len(service.Annotations) > 0 {
		for _, other := range item.Run.OfKind("Service") {
			if typeOf(other) == "LoadBalancer" {
				service.LoadBalancers = append(service.LoadBalancers, facts.LoadBalancerService{Object: other.Ref(), Annotations: other.Get("metadata", "annotations").Keys()})
			}
		}
	}
	a.found.Services = append(a.found.Services, service)
}

func backendOf(workload *timeline.Item) facts.Backend {
	w := workload.Workload
	backend := facts.Backend{Object: workload.Ref(), OnHost: len(w.HostPorts) > 0 || w.Spec.Get("hostNetwork").True()}
	for _, container := range w.Containers {
		for _, port := range workload.Get(container.Path...).Get("ports").Items() {
			backend.PortNames = append(backend.PortNames, port.Get("name").Text())
			backend.PortProtocols = append(backend.PortProtocols, protocolOf(port))
		}
	}
	backend.Injected = asksForSidecar(w)
	return backend
}

// chartOf returns Helm's name for the chart or subchart that a file belongs to.
func chartOf(file *timeline.File) string {
	chart, _, found := strings.Cut(file.Name, "/templates/")
	if !found {
		return path.Dir(file.Name)
	}
	return chart
}
