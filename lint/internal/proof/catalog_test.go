//go:build proof && linux

package proof

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartguard/chartguard/lint/internal/fixture"
	"github.com/chartguard/chartguard/lint/internal/kube"
)

// serverVersion is the control plane's release, which must be the one that the cases are written for.
func serverVersion(t *testing.T) kube.Version {
	t.Helper()
	info, err := plane.client.ServerVersion()
	must(t, err)
	if got := info.Major + "." + info.Minor; got != fixture.KubeVersion {
		t.Fatalf("the API server is %s, and the cases are for %s", got, fixture.KubeVersion)
	}
	versions, err := kube.ParseVersions(fixture.KubeVersion)
	must(t, err)
	return versions[0]
}

func TestCatalog(t *testing.T) {
	_, lists, err := plane.client.ServerGroupsAndResources()
	must(t, err)
	var served []string
	for _, list := range lists {
		if strings.HasSuffix(kube.Group(list.GroupVersion), domain) {
			continue
		}
		served = append(served, list.GroupVersion)
		for _, resource := range list.APIResources {
			if strings.Contains(resource.Name, "/") {
				continue
			}
			served = append(served, list.GroupVersion+"/"+resource.Kind)
			if kube.ClusterScoped(resource.Kind) == resource.Namespaced {
				t.Errorf("the scope of %s is wrong", resource.Kind)
			}
		}
	}
	slices.Sort(served)
	if diff := cmp.Diff(served, kube.Served(serverVersion(t))); diff != "" {
		t.Errorf("discovery (-) and the catalog (+) differ:\n%s", diff)
	}
}
