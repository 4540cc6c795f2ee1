package analyze

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/facts"
)

func TestPodsAndBackendsReadTheSameInjectionMarks(t *testing.T) {
	for _, c := range []struct {
		key, value       string
		listed, injected bool
	}{
		{"sidecar.istio.io/inject", "true", true, true},
		{"sidecar.istio.io/inject", "False", true, false},
		{"linkerd.io/inject", "ingress", true, true},
		{"linkerd.io/inject", "disabled", true, false},
		{"dapr.io/enabled", "true", true, true},
		{"inject.istio.io/templates", "gateway", true, true},
		{"sidecar.istio.io/nativeSidecar", "true", true, false},
		{"vault.hashicorp.com/agent-inject", "true", true, true},
		{"vault.hashicorp.com/agent-inject-secret-db", "kv/db", false, false},
		{"example.com/team", "true", false, false},
	} {
		pod := object("v1", "Pod", "api, labels: {app: api}, annotations: {"+c.key+": '"+c.value+"'}", "spec: {restartPolicy: Never, containers: "+container("")+"}")
		input, want := factsOf(install(t, pod, service("api"))), ""
		if c.listed {
			want = c.key + "=" + c.value
		}
		expect(t, c.key+": the pod's marks", describe(input.Pods[0].Injection, func(m facts.InjectionMark) string { return m.Key + "=" + m.Value }), want)
		expect(t, c.key+"="+c.value+": the backend is injected", input.Services[0].Backends[0].Injected, c.injected)
	}
}
