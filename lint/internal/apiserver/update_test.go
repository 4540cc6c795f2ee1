package apiserver

import (
	"strings"
	"testing"
)

func TestWhatAnUpdateMayChange(t *testing.T) {
	claim := func(spec string) string {
		return object("v1", "PersistentVolumeClaim", "spec: {accessModes: [ReadWriteOnce], "+spec+"}")
	}
	const small, large = "resources: {requests: {storage: 1Gi}}", "resources: {requests: {storage: 2Gi}}"
	service := func(spec string) string { return object("v1", "Service", "spec: {ports: [{port: 80}], "+spec+"}") }
	volume := func(spec string) string {
		return object("v1", "PersistentVolume", "spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, "+spec+"}")
	}
	for _, c := range []struct{ before, after, want string }{
		{podWith("", "args: [a]"), podWith("", "args: [b]"), "spec.containers at spec.containers[0].args[0]"},
		{podWith("", "env: [{name: A}]"), strings.Replace(podWith("", "env: [{name: A, value: ''}]"), "image: a", "image: b", 1), ""},
		{volume("nfs: {server: a, path: /}"), volume("nfs: {server: b, path: /}"), "spec.nfs.server at spec.nfs.server"},
		{service("type: LoadBalancer, loadBalancerClass: a"), service("type: LoadBalancer, loadBalancerClass: b"), "spec.loadBalancerClass at spec.loadBalancerClass"},
		{service("type: LoadBalancer"), service("type: LoadBalancer, loadBalancerClass: b"), "spec.loadBalancerClass at spec.loadBalancerClass"},
		{service("type: ClusterIP"), service("type: LoadBalancer, loadBalancerClass: b"), ""},
		{service(""), service("clusterIP: None"), "spec.clusterIP at spec.clusterIP"},
		{service("clusterIP: None"), service("type: LoadBalancer"), "leftover-field spec.type"},
		{claim(small), claim(large), ""},
		{claim(large), claim(small), "spec.resources.requests.storage at spec.resources.requests.storage"},
		{claim(small), claim(large + ", storageClassName: ''"), "spec.storageClassName at spec.storageClassName"},
		{jobWith("", ""), jobWith("", "terminationMessagePolicy: File, resources: {}"), ""},
		{jobWith("completions: 1", ""), jobWith("completions: 2", ""), "spec.completions at spec.completions"},
		{jobWith("", "args: [a]"), jobWith("", "args: [b]"), "spec.template at spec.template.spec.containers[0].args[0]"},
		{workload("Deployment", ""), strings.ReplaceAll(workload("Deployment", ""), "a: b", "a: c"), "spec.selector at spec.selector.matchLabels.a"},
		{workload("StatefulSet", ""), workload("StatefulSet", "updateStrategy: {type: OnDelete}"), "leftover-field spec.updateStrategy.rollingUpdate"},
		{object("v1", "Secret", "immutable: true\nstringData: {a: b}"), object("v1", "Secret", "immutable: true\nstringData: {a: c}"), "stringData at stringData.a"},
		{widgetCRD("{type: object}"), strings.Replace(widgetCRD("{type: object}"), "name: v1", "name: v2", 1), "spec.versions at spec.versions[0].name"},
	} {
		for _, method := range []Method{Patch, Apply} {
			if got := describeRefusal(server.Update(parse(t, c.before), parse(t, c.after), nil, method)); got != c.want {
				t.Errorf("method %d, to %s\ngot  %s\nwant %s", method, c.after, got, c.want)
			}
		}
	}
}

func describeRefusal(r Refusal) string {
	text := summary(r.Leftovers)
	for _, change := range r.Changes {
		text += change.Field.Field() + " at " + change.At.Field()
	}
	return text
}

func TestOnlyAPatchClearsTheDefaultsOfAStrategy(t *testing.T) {
	before, after := parse(t, workload("Deployment", "")), parse(t, workload("Deployment", "strategy: {type: Recreate}"))
	for method, want := range map[Method]string{Patch: "", Apply: "leftover-field spec.strategy.rollingUpdate"} {
		if got := describeRefusal(server.Update(before, after, nil, method)); got != want {
			t.Errorf("method %d: got %q", method, got)
		}
	}
}

func TestAnAdoptedObjectKeepsWhatTheClusterFilledIn(t *testing.T) {
	const spec = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}"
	live := parse(t, object("v1", "PersistentVolumeClaim", spec+", volumeName: pv-1, storageClassName: fast}"))
	for rest, want := range map[string]string{"}": "", ", storageClassName: slow}": "spec.storageClassName at spec.storageClassName"} {
		if got := describeRefusal(server.Update(live, parse(t, object("v1", "PersistentVolumeClaim", spec+rest)), nil, Adopt)); got != want {
			t.Errorf("%s: got %q", rest, got)
		}
	}
}
