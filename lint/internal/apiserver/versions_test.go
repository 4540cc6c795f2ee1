package apiserver

import (
	"reflect"
	"sync"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/kube"
)

func TestEachVersionMakesItsOwnChecks(t *testing.T) {
	badPolicy := workloadWith("StatefulSet", "", podSpec("dnsPolicy: none", ""))
	var servers sync.WaitGroup
	for _, c := range []struct {
		text  string
		minor int
		want  string
		taken bool
	}{
		{"apiVersion: v1\nkind: Service\nmetadata: {name: 1a}\nspec: {clusterIP: None}", 35, "invalid-name metadata.name", false},
		{"apiVersion: v1\nkind: Service\nmetadata: {name: 1a}\nspec: {clusterIP: None}", 36, "", true},
		{badPolicy, 33, "invalid-value spec.template.spec.dnsPolicy", true},
		{badPolicy, 34, "invalid-value spec.template.spec.dnsPolicy", false},
		{podWith("os: {name: plan9}", ""), 22, "unknown-field spec.os", true},
		{podWith("os: {name: plan9}", ""), 23, "", true},
		{podWith("os: {name: plan9}", ""), 25, "invalid-value spec.os.name", false},
		{object("v1", "Service", "spec: {clusterIP: None, topologyKeys: ['*']}"), 21, "", true},
		{object("v1", "Service", "spec: {clusterIP: None, topologyKeys: ['*']}"), 22, "unknown-field spec.topologyKeys", true},
		{object("autoscaling/v2", "HorizontalPodAutoscaler", "spec: {maxReplicas: 2, scaleTargetRef: {kind: Deployment, name: a}}"), 33, "", true},
	} {
		// The feature gates are shared, so the versions are tried side by side.
		o := parse(t, c.text)
		servers.Go(func() {
			got := New(kube.Version{Minor: c.minor}).Create(o, nil)
			if summary(got) != c.want || len(got) > 0 && got[0].Refuses(false) == c.taken {
				t.Errorf("1.%d, %s: got %+v", c.minor, c.text, got)
			}
		})
	}
	servers.Wait()
}

func TestANewerServerMayKnowMore(t *testing.T) {
	o := parse(t, podWith("novelty: 1", ""))
	if got := New(kube.Version{Minor: kube.NewestMinor + 1}).Create(o, nil); len(got) != 1 || got[0].Assumes == "" {
		t.Errorf("got %+v", got)
	}
}

func TestEachDatedFieldExists(t *testing.T) {
	seen := map[reflect.Type]bool{}
	found := map[string]bool{}
	var visit func(reflect.Type)
	visit = func(goType reflect.Type) {
		for goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice {
			goType = goType.Elem()
		}
		if goType.Kind() != reflect.Struct || seen[goType] {
			return
		}
		seen[goType] = true
		for name := range shapeOf(goType).fields {
			found[goType.Name()+"."+name] = true
		}
		for field := range goType.Fields() {
			visit(field.Type)
		}
	}
	for _, goType := range scheme().AllKnownTypes() {
		visit(goType)
	}
	for name := range fieldAddedIn() {
		if !found[name] {
			t.Errorf("the library has no %s", name)
		}
	}
}
