package analyze

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// actionPort marks a backend that an annotation defines for the AWS controller, and that is no Service.
const actionPort = "use-annotation"

// addBrokenBackends adds the backends of an Ingress that name a missing port of a Service, or just miss a Service's
// name.
func (a *analyzer) addBrokenBackends(ingress *timeline.Item) {
	if ingress.Phase != timeline.PhaseRegular {
		return
	}
	backends := []manifest.Field{ingress.Get("spec", "defaultBackend", "service")}
	for _, rule := range ingress.Get("spec", "rules").Items() {
		for _, path := range rule.Get("http", "paths").Items() {
			backends = append(backends, path.Get("backend", "service"))
		}
	}
	for _, backend := range backends {
		name, port := backend.Get("name").Text(), cmp.Or(backend.Get("port", "name").Text(), backend.Get("port", "number").Text())
		if name == "" || port == "" || port == actionPort {
			continue
		}
		at, intended := backend.Get("port"), a.LiveAt(timeline.BuiltInKey("Service", ingress.Namespace, name), ingress.Run.End)
		if intended == nil {
			at, intended = backend.Get("name"), a.similarService(ingress, name, port)
		} else if intended.Run != ingress.Run || typeOf(intended) == "ExternalName" || hasPort(intended, port) {
			continue
		}
		if intended != nil {
			a.found.BrokenBackends = append(a.found.BrokenBackends, facts.BrokenBackend{Object: ingress.Ref(), Path: at.Path, Name: name, Port: port, Service: intended.Ref()})
		}
	}
}

// hasPort reports whether a Service has a port. Some controllers also go by the targetPort.
func hasPort(service *timeline.Item, wanted string) bool {
	return slices.ContainsFunc(service.Get("spec", "ports").Items(), func(port manifest.Field) bool {
		return port.Get("name").Text() == wanted || port.Get("port").Text() == wanted || port.Get("targetPort").Text() == wanted
	})
}

// similarService returns the Service of the same chart that a backend's unknown name was probably meant to be, or
// nil.
func (a *analyzer) similarService(ingress *timeline.Item, name, port string) *timeline.Item {
	// An operator may make the Service from a custom resource.
	custom := slices.ContainsFunc(ingress.Run.Items, func(item *timeline.Item) bool { return !item.BuiltIn() && strings.HasPrefix(name, item.Name) })
	if custom || len(a.Versions(timeline.BuiltInKey("Service", ingress.Namespace, name))) > 0 || !isChartMadeName(ingress, name) {
		return nil
	}
	for _, service := range ingress.Run.OfKind("Service") {
		similar := strings.HasPrefix(name, service.Name+"-") || strings.HasPrefix(service.Name, name+"-")
		if similar && service.Namespace == ingress.Namespace && chartOf(service.File) == chartOf(ingress.File) && hasPort(service, port) {
			return service
		}
	}
	return nil
}
