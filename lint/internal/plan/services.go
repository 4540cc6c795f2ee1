package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

// controllerLabels are set on pods by their controllers, so no template shows them.
var controllerLabels = map[string]bool{
	"statefulset.kubernetes.io/pod-name": true, "apps.kubernetes.io/pod-index": true, "controller-revision-hash": true,
	"pod-template-hash": true, "job-name": true, "batch.kubernetes.io/job-name": true,
}

func specOf(item *Item) map[string]any {
	spec, _ := item.Body["spec"].(map[string]any)
	return spec
}

func selectorOf(service *Item) map[string]any {
	selector, _ := specOf(service)["selector"].(map[string]any)
	return selector
}

func selects(service, workload *Item) bool {
	selector := selectorOf(service)
	if len(selector) == 0 || service.Namespace != workload.Namespace {
		return false
	}
	for key, wanted := range selector {
		value, has := workload.Workload.Labels[key]
		text := manifest.Field{Value: wanted}.Text()
		if key == "statefulset.kubernetes.io/pod-name" && !strings.HasPrefix(text, workload.Name+"-") ||
			!controllerLabels[key] && (!has || value != text) {
			return false
		}
	}
	return true
}

type podLabel struct{ key, value string }

// selected returns the workloads, of any step, that a Service selects.
func (p *Plan) selected(service *Item) []*Item {
	candidates := p.workloads
	for key, value := range selectorOf(service) {
		if having := p.labelled[podLabel{key, manifest.Field{Value: value}.Text()}]; !controllerLabels[key] && len(having) < len(candidates) {
			candidates = having
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(workload *Item) bool { return !selects(service, workload) })
}

func (p *Plan) linkServices() {
	for _, service := range p.byKind["Service"] {
		for _, workload := range p.selected(service) {
			if workload.step == service.step {
				workload.selectedBy = append(workload.selectedBy, service)
			}
		}
	}
}

func portsOf(service *Item) []facts.ServicePort {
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

func typeOf(service *Item) string {
	kind, _ := specOf(service)["type"].(string)
	return cmp.Or(kind, "ClusterIP")
}

// nodePortFields returns the node ports that a Service names, each number once.
func nodePortFields(service *Item) []manifest.Field {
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

func (p *Plan) nodePorts(item *Item) []facts.NodePort {
	var ports []facts.NodePort
	for _, field := range nodePortFields(item) {
		port := facts.NodePort{Path: field.Path, Port: field.Int(0)}
		for _, other := range p.byKind["Service"] {
			// Helm stops at the first refusal, while other deployers go on and may free the port.
			holds := other.current(item.at) && (item.step.facts.Deployer == "helm" || other.current(item.step.end))
			if holds && other.identity() != item.identity() && hasNumber(nodePortFields(other), port.Port) {
				port.Holders = append(port.Holders, other.Ref())
			}
		}
		ports = append(ports, port)
	}
	return ports
}

func (p *Plan) establishService(item *Item) {
	wait := item.step.facts.Wait
	if item.Kind == "Ingress" {
		p.establishDeadEnds(item)
		if wait == waitHealth {
			p.Facts.Services = append(p.Facts.Services, facts.Service{Object: item.Ref(), Step: item.step.facts, Type: "Ingress", AwaitsAddress: true})
		}
		return
	}
	service := facts.Service{
		Object: item.Ref(), Step: item.step.facts, Type: typeOf(item), Ports: portsOf(item),
		Annotations: item.Annotations, NodePorts: p.nodePorts(item),
	}
	service.AwaitsAddress = service.Type == "LoadBalancer" &&
		(wait == waitHealth || wait == waitLegacy && item.phase == phaseRegular && len(item.Get("spec", "externalIPs").List()) == 0)
	for _, workload := range p.selected(item) {
		if workload.outlasts(item.step) {
			service.Backends = append(service.Backends, backendOf(workload))
		}
	}
	if len(service.Backends) == 0 && service.Type != "ExternalName" && len(selectorOf(item)) > 0 && !item.step.Partial {
		service.NearMisses = p.nearMisses(item, service.Ports)
	}
	if service.Type != "LoadBalancer" && len(service.Annotations) > 0 {
		for _, other := range item.step.ofKind("Service") {
			if typeOf(other) == "LoadBalancer" {
				service.Balancers = append(service.Balancers, facts.Balancer{Object: other.Ref(), Annotations: other.Get("metadata", "annotations").Keys()})
			}
		}
	}
	p.Facts.Services = append(p.Facts.Services, service)
}

// outlasts reports whether the item is there when a step ends, or is first applied by a later one.
func (i *Item) outlasts(s *step) bool {
	return i.current(s.end) || i.at > s.end && i.previous == nil && i.step.Declared
}

func backendOf(workload *Item) facts.Backend {
	w := workload.Workload
	backend := facts.Backend{Object: workload.Ref(), OnHost: len(w.HostPorts) > 0 || w.Spec.Get("hostNetwork").True()}
	for _, container := range w.Containers {
		for _, port := range workload.Get(container.Path...).Get("ports").Items() {
			backend.PortNames = append(backend.PortNames, port.Get("name").Text())
			backend.PortProtocols = append(backend.PortProtocols, protocolOf(port))
		}
	}
	for _, section := range []string{"annotations", "labels"} {
		for key, value := range w.Template.Get("metadata", section).Texts() {
			backend.Injected = backend.Injected || strings.Contains(key, "inject") && value != "false" && value != "disabled"
		}
	}
	return backend
}

// chartOf returns Helm's name for the chart or subchart that a file belongs to.
func chartOf(file *File) string {
	chart, _, found := strings.Cut(file.Name, "/templates/")
	if !found {
		return path.Dir(file.Name)
	}
	return chart
}

func (p *Plan) nearMisses(service *Item, ports []facts.ServicePort) []facts.NearMiss {
	var misses []facts.NearMiss
	selector := service.Get("spec", "selector")
	for _, workload := range service.step.items {
		if workload.Workload == nil || workload.Workload.Ends || workload.Namespace != service.Namespace || chartOf(workload.File) != chartOf(service.File) {
			continue
		}
		miss := facts.NearMiss{Object: workload.Ref(), HasPorts: len(ports) > 0}
		for _, key := range selector.Keys() {
			switch value, has := workload.Workload.Labels[key]; {
			case controllerLabels[key]:
			case !has:
				miss.Missing = append(miss.Missing, key)
			case value != selector.Get(key).Text():
				miss.Differing = append(miss.Differing, key)
			default:
				miss.Matching = append(miss.Matching, key)
			}
		}
		for _, port := range ports {
			miss.HasPorts = miss.HasPorts && slices.ContainsFunc(workload.Workload.Containers, func(container facts.Container) bool {
				return slices.ContainsFunc(container.Ports, func(declared facts.ContainerPort) bool {
					return declared.Number == port.Target || port.TargetName != "" && declared.Name == port.TargetName
				})
			})
		}
		miss.Selected = len(workload.selectedBy) > 0
		misses = append(misses, miss)
	}
	return misses
}
