package analyze

import (
	"fmt"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/cluster"
)

// FileDigests summarises, for each file of the first step that has a workload or a Service, the properties that
// decide whether a rollout hangs. Values that change the same file's digest are worth trying together.
func FileDigests(t *cluster.State) map[string]string {
	a := &analyzer{State: t}
	digests := map[string]string{}
	for _, item := range a.Runs()[0].Items {
		var digest strings.Builder
		switch {
		case item.Workload != nil:
			fmt.Fprint(&digest, item.Kind, item.Phase, item.Replicas(), item.Surges(), len(item.Workload.HostPorts) > 0,
				len(selfAntiAffinity(item, hostnameLabel)), len(a.exclusiveClaims(item)), pinnedTo(item))
		case item.Is("Service"):
			fmt.Fprint(&digest, typeOf(item), item.Get("spec", "clusterIP").Text())
		default:
			continue
		}
		digests[item.File.Name] += digest.String()
	}
	return digests
}
