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

func (a *analyzer) establishDeadEnds(ingress *timeline.Item) {
	if ingress.Run.Partial || ingress.Phase != timeline.PhaseRegular {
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
		at, meant := backend.Get("port"), a.LiveAt(timeline.BuiltInKey("Service", ingress.Namespace, name), ingress.Run.End)
		if meant == nil {
			at, meant = backend.Get("name"), a.similarService(ingress, name, port)
		} else if meant.Run != ingress.Run || typeOf(meant) == "ExternalName" || offers(meant, port) {
			continue
		}
		if meant != nil {
			a.found.DeadEnds = append(a.found.DeadEnds, facts.DeadEnd{Object: ingress.Ref(), Path: at.Path, Name: name, Port: port, Service: meant.Ref()})
		}
	}
}

// offers reports whether a Service has a port. Some controllers also go by the targetPort.
func offers(service *timeline.Item, wanted string) bool {
	return slices.ContainsFunc(service.Get("spec", "ports").Items(), func(port manifest.Field) bool {
		return port.Get("name").Text() == wanted || port.Get("port").Text() == wanted || port.Get("targetPort").Text() == wanted
	})
}

// similarService returns the Service of the Ingress's chart that a name which nothing supplies was meant for, or nil.
func (a *analyzer) similarService(ingress *timeline.Item, name, port string) *timeline.Item {
	// An operator may make the Service from a custom resource.
	custom := slices.ContainsFunc(ingress.Run.Items, func(item *timeline.Item) bool { return !item.BuiltIn() && strings.HasPrefix(name, item.Name) })
	if custom || len(a.Versions(timeline.BuiltInKey("Service", ingress.Namespace, name))) > 0 || !ownName(ingress, name) {
		return nil
	}
	for _, service := range ingress.Run.OfKind("Service") {
		similar := strings.HasPrefix(name, service.Name+"-") || strings.HasPrefix(service.Name, name+"-")
		if similar && service.Namespace == ingress.Namespace && chartOf(service.File) == chartOf(ingress.File) && offers(service, port) {
			return service
		}
	}
	return nil
}
