package apiserver

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

func TestAFaultIsOneViolationWithItsCure(t *testing.T) {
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
		{podWith("nodeSelector: {a: GAP}", ""), "a_b", "a b", "nodeSelector.a", "at each end"},
		{object("v1", "ConfigMap", "data: {GAP: a}"), "a.b", "a/b", "a/b", "volume's items"},
		{object("v1", "Service", "spec: {type: GAP, ports: [{port: 80}]}"), "NodePort", "nodeport", "type", "LoadBalancer, NodePort"},
		{object("v1", "Service", "spec: {ports: GAP}"), "[{port: 80}]", "[]", "ports", "`required`"},
		{ingress("a", "GAP"), "/api", "api", "path", "Begin"},
		{ingress("GAP", "/"), "a.example.com", "https://a.example.com", "host", "no scheme"},
		{podWith("", "ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: GAP}]"), "81", "80", "ports[1].hostPort", "of its own"},
		{podWith("hostNetwork: true", "ports: [{containerPort: 80, hostPort: GAP}]"), "80", "81", "hostPort", "Leave hostPort out"},
		{podWith("", "env: [{name: A, valueFrom: {fieldRef: {fieldPath: GAP}}}]"), "status.podIP", "spec.podIP", "fieldPath", "status.podIP"},
		{podWith("", "resources: {limits: {memory: GAP}}"), "512Mi", "512MB", "memory", "Mi or Gi"},
		{podWith("", "readinessProbe: {tcpSocket: {port: GAP}}"), "80", "'80'", "port", "without quotes"},
		{podWith("nodeSelector: {a: GAP}", ""), "1_b", "1+b", "nodeSelector.a", "replace"},
		{podWith("topologySpreadConstraints: [{maxSkew: GAP, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]", ""), "1", "0", "maxSkew", ""},
		{podWith("volumes: [{name: a, secret: {secretName: a, defaultMode: GAP}}]", ""), "0644", "644", "defaultMode", "leading zero"},
		{workload("Deployment", "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: GAP}}"), "1", "0", "maxUnavailable", "Raise"},
		{workload("DaemonSet", "updateStrategy: {rollingUpdate: {maxSurge: GAP}}"), "0", "1", "rollingUpdate", "maxUnavailable to 0"},
		{object("v1", "Secret", "type: kubernetes.io/tls\nstringData: {GAP: a, tls.key: a}"), "tls.crt", "cert", "type", "Opaque"},
		{object("v1", "Secret", "type: kubernetes.io/dockerconfigjson\nstringData: {GAP: '{}'}"), ".dockerconfigjson", "config.json", "type", "Opaque"},
		{object("v1", "Secret", "data: {a: GAP}"), "aaaa", "a-b", "data.a", "b64enc"},
		{object("v1", "Service", "spec: {type: LoadBalancer, ports: [{port: 80}], loadBalancerSourceRanges: [GAP]}"), "192.0.2.1/32", "192.0.2.1", "Ranges[0]", "prefix length"},
		{object("v1", "Service", "spec: {type: ExternalName, externalName: GAP}"), "example.com.", "'https://example.com'", "externalName", "no scheme"},
		{object("v1", "PersistentVolumeClaim", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: GAP}"), "''", "'-'", "storageClassName", "no class"},
		{strings.Replace(widgetCRD("{type: object}"), "name: widgets", "name: GAP", 1), "widgets", "widget", "metadata.name", "widgets.example.com"},
		{"GAP" + object("v1", "ConfigMap", "data: {a: b}"), "", object("v1", "Secret", "data: {b: aaaa}"), "kind", "`---`"},
	} {
		violations := func(filling string) []Violation {
			return server.Create(parse(t, strings.Replace(c.text, "GAP", filling, 1)), nil)
		}
		if got := violations(c.good); len(got) > 0 {
			t.Errorf("%s: %q gives %+v", c.field, c.good, got)
		}
		if got := violations(c.bad); len(got) != 1 || got[0].Tolerated || !strings.HasSuffix(got[0].Path.Field(), c.field) || !strings.Contains(got[0].Fix, c.fix) {
			t.Errorf("%s: %q gives %+v, want a cure with %q", c.field, c.bad, got, c.fix)
		}
	}
}

func TestOneMistakeIsOneViolationAtItsField(t *testing.T) {
	claims := func(template string) string {
		return workload("StatefulSet", "volumeClaimTemplates: [{"+template+", spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]")
	}
	besideClaim := func(volumes string) string {
		return strings.Replace(claims("metadata: {name: data}"), "containers:", "volumes: ["+volumes+"], containers:", 1)
	}
	for text, want := range map[string]string{
		besideClaim("{name: a, secret: {}}, {name: b, emptyDir: {}}"):                                                                          "empty-reference spec.template.spec.volumes[0].secret.secretName",
		besideClaim("{name: a, emptyDir: {}}, {name: data, emptyDir: {}}, {name: b, secret: {}}"):                                              "empty-reference spec.template.spec.volumes[2].secret.secretName",
		podWith("volumes: [{name: v, secret: {}}]", "volumeMounts: [{name: v, mountPath: /v}]"):                                                "empty-reference spec.volumes[0].secret.secretName",
		podWith("", "volumeMounts: [{name: v, mountPath: /v}]"):                                                                                "missing-volume spec.containers[0].volumeMounts[0].name",
		podWith("volumes: [{name: v}]", "volumeMounts: [{name: v, mountPath: /u}, {name: v, mountPath: /v, subPath: /w}]"):                     "invalid-value spec.containers[0].volumeMounts[1].subPath",
		podWith("", "envFrom: [{secretRef: {name: a}}, {}]"):                                                                                   "invalid-value spec.containers[0].envFrom[1]",
		podWith("", "env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]"):                                           "exclusive-fields spec.containers[0].env[0].valueFrom",
		podWith("imagePullSecrets: [null]", ""):                                                                                                "null-field spec.imagePullSecrets[0]",
		object("v1", "Service", "spec: {ports: [{port: 70000}]}"):                                                                              "invalid-value spec.ports[0].port",
		object("v1", "Service", "spec: {type: NodePort, clusterIP: None, ports: [{port: 80}]}"):                                                "headless-type spec.type",
		object("v1", "Service", "spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}"):                               "",
		object("v1", "PersistentVolumeClaim", "spec: {}"):                                                                                      "invalid-value spec.accessModes",
		object("v1", "ConfigMap", "data: {a: "+strings.Repeat("a", 1<<20+1)+"}"):                                                               "invalid-value data",
		object("v1", "Secret", "type: kubernetes.io/dockerconfigjson\ndata: {.dockerconfigjson: aGk=}\nstringData: {.dockerconfigjson: '{}'}"): "",
		object("v1", "Secret", "type: kubernetes.io/dockerconfigjson\ndata: {.dockerconfigjson: e30=}\nstringData: {.dockerconfigjson: hi}"):   "invalid-value stringData..dockerconfigjson",
		workload("Deployment", "strategy: {type: rollingupdate}"):                                                                              "invalid-value spec.strategy.type",
		strings.Replace(workload("Deployment", ""), "labels: {a: b}", "labels: {a: c}", 1):                                                     "selector-mismatch spec.selector.matchLabels.a",
		strings.Replace(jobWith("", ""), "name: a}", "name: "+strings.Repeat("a", 64)+"}", 1):                                                  "invalid-name metadata.name",
		workloadWith("Deployment", "", "{containers: [{name: a, image: ' a'}]}"):                                                               "invalid-value spec.template.spec.containers[0].image",
		claims("metadata: {name: data, labels: {a: b c}}"):                                                                                     "invalid-name spec.volumeClaimTemplates[0].metadata.labels.a",
		claims("metadata: {name: data}"):                                                                                                       "",
		"automountServiceAccountToken: false":                                                                                                  "invalid-value automountServiceAccountToken",
		widgetCRD("{type: object, properties: {a: {type: integer, default: one}}}"):                                                            "wrong-type spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.a.default",
		widgetCRD("{type: object, properties: {a: {}}}"):                                                                                       "invalid-value spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.a.type",
		widgetCRD("{type: object, x-kubernetes-validations: [{rule: self.b > 1}]}"):                                                            "invalid-value spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].rule",
	} {
		if got := summary(server.Create(parse(t, text), nil)); got != want {
			t.Errorf("%.400s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func FuzzAnyObjectIsJudged(f *testing.F) {
	f.Add("apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec: {selector: 1, template: {spec: {containers: [1, {ports: [[]]}]}}}")
	f.Add(workload("StatefulSet", "volumeClaimTemplates: [{}]"))
	f.Add(widgetCRD("{type: array}"))
	f.Add(object("batch/v1", "CronJob", "spec: {schedule: TZ=}"))
	f.Fuzz(func(t *testing.T, text string) {
		documents, _ := new(manifest.Parser).Parse(text, helmver.Newest(3))
		for _, document := range documents {
			for _, o := range document.Objects {
				for _, violation := range New(kube.Version{Minor: 34}).Create(o, nil) {
					if violation.Detail == "" {
						t.Errorf("%+v says nothing", violation)
					}
				}
			}
		}
	})
}

// Whatever is dropped from a valid object or emptied in it, each violation names a field and says what is wrong.
func TestADamagedObjectIsJudgedWithoutAPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, text := range []string{
		workloadWith("StatefulSet", "updateStrategy: {type: OnDelete}, volumeClaimTemplates: [{metadata: {name: v}, spec: {accessModes: [ReadWriteOnce]}}]",
			podSpec("hostNetwork: true, volumes: [{name: w, secret: {secretName: s}}]", "ports: [{containerPort: 1, hostPort: 1}], envFrom: [{secretRef: {name: s}}]")),
		object("v1", "PodTemplate", "template: {spec: "+podSpec("hostNetwork: true", "ports: [{containerPort: 1, hostPort: 2}]")+"}"),
		object("v1", "Service", "spec: {type: LoadBalancer, ipFamilies: [IPv4], ports: [{port: 80, targetPort: web}]}"),
		widgetCRD("{type: array, items: {type: string}, x-kubernetes-list-type: set}"),
	} {
		valid := parse(t, text)
		var paths []model.Path
		model.Walk(valid.Body, func(path model.Path, _ any) { paths = append(paths, slices.Clone(path)) })
		slices.SortFunc(paths, slices.Compare)
		for range 150 {
			path := paths[random.IntN(len(paths))]
			damaged, err := json.Marshal(withField(valid.Body, path[:1+random.IntN(len(path))], []any{nil, "", int64(-1), "A b", map[string]any{}}[random.IntN(5)]))
			if err != nil {
				t.Fatal(err)
			}
			o := parse(t, string(damaged))
			for _, v := range slices.Concat(server.Create(o, nil), server.Update(valid, o, nil, Patch).Leftovers) {
				if len(v.Path) == 0 || v.Detail == "" {
					t.Errorf("%s gives %+v", damaged, v)
				}
			}
		}
	}
}

func BenchmarkCreate(b *testing.B) {
	o := parse(b, workloadWith("Deployment", "", podSpec("", "ports: [{containerPort: 80}], env: [{name: A, value: b}]")))
	for b.Loop() {
		New(kube.Version{Minor: 34}).Create(o, nil)
	}
}
