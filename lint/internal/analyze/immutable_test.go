package analyze

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

func TestWhatAnUpdateMayChange(t *testing.T) {
	for _, c := range []struct{ kind, before, after, want string }{
		{"Pod", "containers: [{name: a, args: [a]}]", "containers: [{name: a, args: [b]}]", "spec.containers[0].args[0]"},
		{"Pod", "containers: [{image: a, env: [{name: A}]}]", "containers: [{image: b, env: [{name: A, value: ''}]}]", ""},
		{"PersistentVolume", "nfs: {server: a}", "nfs: {server: b}", "spec.nfs.server"},
		{"PersistentVolume", "capacity: {storage: 1Gi}", "capacity: {storage: 2Gi}, volumeMode: Filesystem", ""},
		{"Service", "type: LoadBalancer, loadBalancerClass: a", "type: LoadBalancer, loadBalancerClass: b", "spec.loadBalancerClass"},
		{"Service", "type: ClusterIP", "type: LoadBalancer, loadBalancerClass: b", ""},
	} {
		object := func(spec string) *manifest.Object {
			documents, _ := new(manifest.Parser).Parse(fmt.Sprintf("apiVersion: v1\nkind: %s\nspec: {%s}", c.kind, spec), helmver.Newest(4))
			return documents[0].Objects[0]
		}
		got := ""
		for _, change := range changesBetween(object(c.before), object(c.after)) {
			got += change.at.Field()
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
