package analyze

import (
	"cmp"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// edge is a reference from a field of one object to another object, which nothing checks when they are applied.
// What a pod needs in order to start is not among these, since it also matters when that comes: see addNeeds.
type edge struct {
	// kind is that of the target. It is "Pod" for the pods of any workload.
	kind, namespace string
	// Either name or selector is set. A selector is a map of labels.
	name, selector manifest.Field
	// ports name or number some of the target's.
	ports []manifest.Field
	// containerPorts name or number some that the pods behind the target must declare.
	containerPorts []manifest.Field
	// anyNamespace is set if the selector reaches all of them.
	anyNamespace bool
}

// edgesByKind says where each kind keeps its references.
var edgesByKind = map[string]func(*timeline.Item) []edge{
	"Ingress":   ingressEdges,
	"HTTPRoute": routeEdges, "GRPCRoute": routeEdges, "TCPRoute": routeEdges, "TLSRoute": routeEdges, "UDPRoute": routeEdges,
	"ServiceMonitor": monitorEdges("Service", "endpoints"), "VMServiceScrape": monitorEdges("Service", "endpoints"),
	"PodMonitor": monitorEdges("Pod", "podMetricsEndpoints"), "VMPodScrape": monitorEdges("Pod", "podMetricsEndpoints"),
	"PodDisruptionBudget": podEdges("selector"), "NetworkPolicy": podEdges("podSelector"),
	"HorizontalPodAutoscaler": objectEdges("", "spec", "scaleTargetRef"), "ScaledObject": objectEdges("Deployment", "spec", "scaleTargetRef"),
	"VerticalPodAutoscaler": objectEdges("", "spec", "targetRef"), "Certificate": objectEdges("Issuer", "spec", "issuerRef"),
	"MutatingWebhookConfiguration": injectionEdges, "ValidatingWebhookConfiguration": injectionEdges, "APIService": injectionEdges,
	"RoleBinding": bindingEdges, "ClusterRoleBinding": bindingEdges,
}

// actionPort marks a backend that an annotation defines for the AWS controller, and that is no Service.
const actionPort = "use-annotation"

func ingressEdges(ingress *timeline.Item) (edges []edge) {
	isBeta, defaultBackend := strings.HasSuffix(ingress.APIVersion, "/v1beta1"), "defaultBackend"
	if isBeta {
		defaultBackend = "backend"
	}
	backends := []manifest.Field{ingress.Get("spec", defaultBackend)}
	for _, rule := range ingress.Get("spec", "rules").Items() {
		for _, path := range rule.Get("http", "paths").Items() {
			backends = append(backends, path.Get("backend"))
		}
	}
	for _, backend := range backends {
		name, port := backend.Get("service", "name"), backend.Get("service", "port", "name")
		if isBeta {
			name, port = backend.Get("serviceName"), backend.Get("servicePort")
		} else if port.Text() == "" {
			port = backend.Get("service", "port", "number")
		}
		if port.Text() != "" && port.Text() != actionPort {
			edges = append(edges, edge{kind: "Service", namespace: ingress.Namespace, name: name, ports: []manifest.Field{port}})
		}
	}
	return edges
}

func routeEdges(route *timeline.Item) (edges []edge) {
	for _, rule := range route.Get("spec", "rules").Items() {
		for _, backend := range rule.Get("backendRefs").Items() {
			to := namedBy(route, backend, "Service")
			to.ports = []manifest.Field{backend.Get("port")}
			edges = append(edges, to)
		}
	}
	return edges
}

// namedBy reads a map with a name, and perhaps a kind and a namespace.
func namedBy(from *timeline.Item, reference manifest.Field, defaultKind string) edge {
	return edge{kind: cmp.Or(reference.Get("kind").Text(), defaultKind), namespace: cmp.Or(reference.Get("namespace").Text(), from.Namespace), name: reference.Get("name")}
}

func objectEdges(defaultKind string, path ...string) func(*timeline.Item) []edge {
	return func(from *timeline.Item) []edge { return []edge{namedBy(from, from.Get(path...), defaultKind)} }
}

func bindingEdges(binding *timeline.Item) []edge {
	edges := []edge{namedBy(binding, binding.Get("roleRef"), "")}
	for _, subject := range binding.Get("subjects").Items() {
		if subject.Get("kind").Text() == "ServiceAccount" {
			edges = append(edges, namedBy(binding, subject, ""))
		}
	}
	return edges
}

// injectionEdges reads the Certificate whose CA cert-manager is to write into an object.
func injectionEdges(from *timeline.Item) []edge {
	source := from.Get("metadata", "annotations", "cert-manager.io/inject-ca-from")
	namespace, name, _ := strings.Cut(source.Text(), "/")
	return []edge{{kind: "Certificate", namespace: namespace, name: manifest.Field{Value: name, Path: source.Path}}}
}

func podEdges(field string) func(*timeline.Item) []edge {
	return func(from *timeline.Item) []edge {
		return []edge{{kind: "Pod", namespace: from.Namespace, selector: from.Get("spec", field, "matchLabels")}}
	}
}

func monitorEdges(kind, endpoints string) func(*timeline.Item) []edge {
	return func(monitor *timeline.Item) []edge {
		namespaces := monitor.Get("spec", "namespaceSelector", "matchNames").List()
		to := edge{
			kind: kind, namespace: append(namespaces, monitor.Namespace)[0], selector: monitor.Get("spec", "selector", "matchLabels"),
			anyNamespace: len(namespaces) > 1 || monitor.Get("spec", "namespaceSelector", "any").True(),
		}
		for _, endpoint := range monitor.Get("spec", endpoints).Items() {
			to.ports = append(to.ports, endpoint.Get("port"))
			// The operator looks at these only if the endpoint has no port.
			if endpoint.Get("port").Text() == "" {
				to.containerPorts = append(to.containerPorts, endpoint.Get("targetPort"), endpoint.Get("portNumber"))
			}
		}
		return []edge{to}
	}
}
