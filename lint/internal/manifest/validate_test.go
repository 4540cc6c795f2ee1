package manifest

import (
	"strings"
	"testing"
)

func TestAFaultIsOneViolationWithItsCure(t *testing.T) {
	object := func(apiVersion, kind, rest string) string {
		return "apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata: {name: a}\n" + rest + "\n"
	}
	pod := func(spec, container string) string {
		return object("v1", "Pod", "spec: {containers: [{name: a, image: a, "+container+"}], "+spec+"}")
	}
	workload := func(kind, spec string) string {
		return object("apps/v1", kind, "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, "+spec+"}")
	}
	ingress := func(host, path string) string {
		return object("networking.k8s.io/v1", "Ingress", "spec: {rules: [{host: '"+host+"', http: {paths: [{path: "+path+", pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}")
	}
	// Each text has a gap, which good fills validly and bad does not.
	for _, c := range []struct{ text, good, bad, field, fix string }{
		{object("batch/v1", "CronJob", "spec: {schedule: GAP, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}"), "'@daily'", "'0 0 * * * *'", "schedule", "five fields"},
		{"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: GAP}", "a.b", "a_b", "metadata.name", "digits, - and dots"},
		{"apiVersion: v1\nkind: Namespace\nmetadata: {name: GAP}", "a-b", "a.b", "metadata.name", "digits and -"},
		{"apiVersion: v1\nkind: Namespace\nmetadata: {name: GAP}", "ab", "Ab", "metadata.name", "digits and -"},
		{"apiVersion: v1\nkind: Service\nmetadata: {name: GAP}\nspec: {clusterIP: None}", "a1", "1a", "metadata.name", "Begin the name"},
		{pod("nodeSelector: {a: GAP}", ""), "a_b", "a b", "nodeSelector.a", "at each end"},
		{object("v1", "ConfigMap", "data: {GAP: a}"), "a.b", "a/b", "a/b", "volume's items"},
		{object("v1", "Service", "spec: {type: GAP, ports: [{port: 80}]}"), "NodePort", "nodeport", "type", "NodePort, LoadBalancer"},
		{object("v1", "Service", "spec: {ports: GAP}"), "[{port: 80}]", "[]", "ports", "`required`"},
		{ingress("a", "GAP"), "/api", "api", "path", "Begin"},
		{ingress("GAP", "/"), "a.example.com", "https://a.example.com", "host", "no scheme"},
		{pod("", "ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: GAP}]"), "81", "80", "ports[1].hostPort", "of its own"},
		{pod("hostNetwork: true", "ports: [{containerPort: 80, hostPort: GAP}]"), "80", "81", "hostPort", "Leave hostPort out"},
		{pod("", "env: [{name: A, valueFrom: {fieldRef: {fieldPath: GAP}}}]"), "status.podIP", "spec.podIP", "fieldPath", "status.podIP"},
		{pod("", "resources: {limits: {memory: GAP}}"), "512Mi", "512MB", "memory", "Mi or Gi"},
		{pod("", "readinessProbe: {tcpSocket: {port: GAP}}"), "80", "'80'", "port", "without quotes"},
		{pod("nodeSelector: {a: GAP}", ""), "1_b", "1+b", "nodeSelector.a", "replace"},
		{pod("topologySpreadConstraints: [{maxSkew: GAP, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]", ""), "1", "0", "maxSkew", ""},
		{pod("volumes: [{name: a, secret: {secretName: a, defaultMode: GAP}}]", ""), "0644", "644", "defaultMode", "leading zero"},
		{workload("Deployment", "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: GAP}}"), "1", "0", "maxUnavailable", "Raise"},
		{workload("DaemonSet", "updateStrategy: {rollingUpdate: {maxSurge: GAP}}"), "0", "1", "rollingUpdate", "maxUnavailable to 0"},
		{object("v1", "Secret", "type: kubernetes.io/tls\nstringData: {GAP: a, tls.key: a}"), "tls.crt", "cert", "type", "Opaque"},
		{object("v1", "Secret", "type: kubernetes.io/dockerconfigjson\nstringData: {GAP: '{}'}"), ".dockerconfigjson", "config.json", "type", "Opaque"},
		{object("v1", "Secret", "data: {a: GAP}"), "aaaa", "a-b", "data.a", "b64enc"},
		{object("v1", "Service", "spec: {type: LoadBalancer, ports: [{port: 80}], loadBalancerSourceRanges: [GAP]}"), "192.0.2.1/32", "192.0.2.1", "Ranges[0]", "prefix length"},
		{object("v1", "Service", "spec: {type: ExternalName, externalName: GAP}"), "example.com.", "'https://example.com'", "externalName", "no scheme"},
		{object("v1", "PersistentVolumeClaim", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: GAP}"), "''", "'-'", "storageClassName", "no class"},
		{"apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: GAP.example.com}\nspec: {group: example.com, names: {plural: widgets}}", "widgets", "widget", "metadata.name", "widgets.example.com"},
		{"GAP" + object("v1", "ConfigMap", "data: {a: b}"), "", object("v1", "Secret", "data: {b: aaaa}"), "kind", "`---`"},
	} {
		violations := func(filling string) []Violation {
			return parseOne(t, strings.Replace(c.text, "GAP", filling, 1)).Objects[0].Violations()
		}
		if got := violations(c.good); len(got) > 0 {
			t.Errorf("%s: %q gives %+v", c.field, c.good, got)
		}
		if got := violations(c.bad); len(got) != 1 || got[0].Tolerated || !strings.HasSuffix(got[0].Path.Field(), c.field) || !strings.Contains(got[0].Fix, c.fix) {
			t.Errorf("%s: %q gives %+v, want a cure with %q", c.field, c.bad, got, c.fix)
		}
	}
}
