package plan

import (
	"fmt"
	"strings"
)

// Shapes holds, for each file of the first step with a workload or a Service, a digest
// of what decides whether those hang. Settings that change the same digest are worth trying together.
func (p *Plan) Shapes() map[string]string {
	shapes := map[string]string{}
	for _, item := range p.steps[0].items {
		var shape strings.Builder
		switch {
		case item.Workload != nil:
			fmt.Fprint(&shape, item.Kind, item.phase, p.replicas(item), p.surges(item), len(item.Workload.HostPorts) > 0,
				len(selfAntiAffinity(item, hostnameLabel)), len(p.exclusiveClaims(item)), pinnedTo(item))
		case item.Is("Service"):
			fmt.Fprint(&shape, typeOf(item), item.Get("spec", "clusterIP").Text())
		default:
			continue
		}
		shapes[item.File.Name] += shape.String()
	}
	return shapes
}
