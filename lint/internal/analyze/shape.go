package analyze

import (
	"fmt"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// FileDigests returns, for each file of the first step with a workload or a Service, a digest
// of what decides whether those hang. Values that change the same digest are worth trying together.
func FileDigests(t *timeline.Timeline) map[string]string {
	a := &analyzer{Timeline: t}
	shapes := map[string]string{}
	for _, item := range a.Runs()[0].Items {
		var shape strings.Builder
		switch {
		case item.Workload != nil:
			fmt.Fprint(&shape, item.Kind, item.Phase, item.Replicas(), item.Surges(), len(item.Workload.HostPorts) > 0,
				len(selfAntiAffinity(item, hostnameLabel)), len(a.exclusiveClaims(item)), pinnedTo(item))
		case item.Is("Service"):
			fmt.Fprint(&shape, typeOf(item), item.Get("spec", "clusterIP").Text())
		default:
			continue
		}
		shapes[item.File.Name] += shape.String()
	}
	return shapes
}
