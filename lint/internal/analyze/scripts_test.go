package analyze

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/facts"
)

func runs(script string) string {
	return "containers: " + container(fmt.Sprintf("command: [sh, -ec, %q]", script))
}

func TestWhichServiceAHostNames(t *testing.T) {
	for host, want := range map[string]string{
		"db": "Service/db: late", "db.web": "Service/db: late", "db.web.svc.cluster.local": "Service/db: late", "db.$NAMESPACE.svc": "Service/db: late",
		"db-0.db": "Service/db: late", "db-0.db.web.svc": "Service/db: late", "db.web.$DOMAIN": "Service/db: late",
		"db.other.svc": "Service/db: absent", "demo-cache": "Service/demo-cache: absent", "web-cache": "Service/web-cache: absent",
		"db.example.com": "", "cache": "", "demo-cache.example": "", "$HOST": "",
	} {
		if want != "" {
			want = "setup needs " + want
		}
		expect(t, host, needsOf(install(t, service("db"), job("setup"+preInstall, runs("nc -z "+host+" 443")))), want)
	}
}

func TestWhatAScriptAsksFor(t *testing.T) {
	for script, want := range map[string]string{
		"kubectl wait pod -l app=api --for=condition=Ready":                  "Deployment/api: late",
		`until [ -n "$(kubectl get pod -l app=api -o name)" ]; do :; done`:   "Deployment/api: late",
		"kubectl wait pod -l app=demo-apl --for=condition=Ready":             "Pod/app=demo-apl: absent",
		"kubectl rollout status deploy/demo-apl":                             "Deployment/demo-apl: absent",
		"kubectl delete deployment api":                                      "Deployment/api: late",
		"kubectl delete deployment api --ignore-not-found":                   "",
		"kubectl get pod -l app=api":                                         "",
		"kubectl wait pod -l app=ingress --for=condition=Ready":              "",
		"kubectl get deploy api || exit 0":                                   "",
		"kubectl apply -f /manifests; kubectl rollout status deployment/api": "",
		"# kubectl wait deploy/api\necho kubectl wait deploy/api":            "",
	} {
		if want != "" {
			want = "setup needs " + want
		}
		expect(t, script, needsOf(install(t, deployment("api", "containers: "+container("")), job("setup"+preInstall, runs(script)))), want)
	}
}

func TestWhatARoleMustAllow(t *testing.T) {
	const rbac = "rbac.authorization.k8s.io/v1"
	for _, c := range []struct{ rule, script, want string }{
		{"resources: [secrets], verbs: [get]", "kubectl get secret s", ""},
		{"resources: [secrets], verbs: [get]", "kubectl get secrets", "list secrets"},
		{"resources: [secrets], verbs: [get], resourceNames: [other]", "kubectl get secret s", "get secrets"},
		{"resources: [secrets], verbs: [get], resourceNames: [other]", "kubectl get secret $NAME", ""},
		{"resources: [secrets], verbs: [create], resourceNames: [s]", "kubectl create secret generic s", "create secrets"},
		{"resources: [deployments], verbs: ['*']", "kubectl scale deploy/$NAME --replicas=0", "patch deployments/scale"},
		{"resources: [deployments, '*/scale'], verbs: ['*']", "kubectl scale deploy/$NAME --replicas=0", ""},
		{"resources: [jobs], verbs: [get, watch]", "kubectl wait job/$NAME", "list jobs"},
		{"resources: ['*'], verbs: ['*']", "kubectl delete crd widgets.example.com", "delete customresourcedefinitions"},
		{"resources: [namespaces], verbs: [get, patch]", "kubectl label ns web a=b", ""},
		{"resources: [secrets], verbs: [get]", "kubectl get widgets", ""},
	} {
		step := install(t, object("v1", "ServiceAccount", "setup", ""), object(rbac, "Role", "r", "rules: [{apiGroups: ['*'], "+c.rule+"}]"),
			object(rbac, "RoleBinding", "b", "roleRef: {kind: Role, name: r}\nsubjects: [{kind: ServiceAccount, name: setup}]"),
			job("setup"+postInstall, "serviceAccountName: setup, "+runs(c.script)))
		expect(t, c.script+" with "+c.rule, describe(factsOf(step).Needs, func(n facts.Need) string { return n.Detail }), c.want)
	}
}

func TestWhatNetworkPoliciesLetThrough(t *testing.T) {
	const toServer, fromClient = "podSelector: {matchLabels: {app: db}}, ", "podSelector: {matchLabels: {job-name: setup}}, policyTypes: [Egress], "
	for spec, blocks := range map[string]bool{
		"podSelector: {}":                                                                                        true,
		toServer + "ingress: [{}]":                                                                               false,
		toServer + "ingress: [{ports: [{port: 80}]}]":                                                            true,
		toServer + "ingress: [{ports: [{port: 400, endPort: 500}]}]":                                             false,
		toServer + "ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8}}]}]":                                          false,
		toServer + "ingress: [{from: [{namespaceSelector: {matchLabels: {team: a}}}]}]":                          false,
		toServer + "ingress: [{from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ops}}}]}]": true,
		toServer + "policyTypes: [Egress]":                                                                       false,
		fromClient + "egress: [{ports: [{port: 443}]}]":                                                          true,
		fromClient + "egress: [{ports: [{port: 443}]}, {ports: [{port: 53, protocol: UDP}]}]":                    false,
	} {
		step := install(t, service("db"), deployment("db", "containers: "+container("")), job("setup"+postInstall, runs("nc -z db 443")),
			object("networking.k8s.io/v1", "NetworkPolicy", "p", "spec: {"+spec+"}"))
		expect(t, spec, needsOf(step) == "setup needs Service/db: blocked", blocks)
	}
}

func TestAPodThatWaitsForItsOwnName(t *testing.T) {
	for _, c := range []struct{ service, script, want string }{
		{"", "until nslookup $HOSTNAME.peers; do :; done", "ring needs Service/peers: circular"},
		{"publishNotReadyAddresses: true", "until nslookup $HOSTNAME.peers; do :; done", ""},
		{"publishNotReadyAddresses: true", "until nc -z ring-0.peers 80; do :; done", "ring needs Service/peers: circular"},
		{"", `[ $HOSTNAME = ring-0 ] || until nc -z ring-0.peers 80; do :; done`, ""},
	} {
		set := object("apps/v1", "StatefulSet", "ring", fmt.Sprintf("spec: {replicas: 3, template: {metadata: {labels: {app: ring}}, spec: {initContainers: %s}}}",
			container(fmt.Sprintf("command: [sh, -c, %q]", c.script))))
		expect(t, c.script, needsOf(install(t, set, object("v1", "Service", "peers", "spec: {clusterIP: None, selector: {app: ring}, "+c.service+"}"))), c.want)
	}
}
