package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// hookJob takes a hook and the rest of its container's spec.
const hookJob = `
---
apiVersion: batch/v1
kind: Job
metadata: {name: setup, labels: {step: setup}, annotations: {helm.sh/hook: %s}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: setup, image: setup, %s}]
`

func object(apiVersion, kind, name, rest string) string {
	return fmt.Sprintf("\n---\napiVersion: %s\nkind: %s\nmetadata: {name: %s}\n%s\n", apiVersion, kind, name, rest)
}

// wantWaitRule checks which rule of the wait family, if any, a template breaks.
func wantWaitRule(t *testing.T, name, template, values, rule string) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		report := lintChart(t, testfiles.Files{"templates/a.yaml": template, "values.yaml": values}, Request{Explore: new(false)})
		var rules []string
		for _, finding := range report.Findings {
			if short, isWait := strings.CutPrefix(finding.Rule, "wait/"); isWait && !strings.HasPrefix(finding.Message, "an install after an uninstall") {
				rules = append(rules, short)
			}
		}
		want(t, strings.Join(rules, " "), rule)
	})
}

func TestWhoMaySupplyASecret(t *testing.T) {
	t.Parallel()
	const needs = proxy + "          envFrom: [{secretRef: {name: demo-db}}]\n"
	for _, c := range []struct{ name, beside, values, rule string }{
		{"nobody", "", "", "missing-object"},
		{"a switch that no template reads", "", "secret: {create: false}", "missing-object"},
		{"a switch for certificates", "", "tls: {enabled: false}", "missing-object"},
		{"a switch for another source", "", "externalSecret: {enabled: false}", "missing-object"},
		{"an operator", object("db.example/v1", "Cluster", "demo", "spec: {}"), "", ""},
		{"a route", object("net.example/v1", "HTTPRoute", "demo-db", "spec: {to: demo-db}"), "", "missing-object"},
		{"a certificate for another", object("cert-manager.io/v1", "Certificate", "demo", "spec: {secretName: other}"), "", "missing-object"},
		{"a late certificate", object("cert-manager.io/v1", "Certificate", "c, annotations: {helm.sh/hook: post-install}", "spec: {secretName: demo-db}"), "", "late-dependency"},
		{"a setting", object("v1", "ConfigMap", "settings", "data: {writeTo: demo-db}"), "", ""},
		{"an address in a setting", object("v1", "ConfigMap", "settings", "data: {url: 'http://demo-db'}"), "", "missing-object"},
		{"a Job", fmt.Sprintf(hookJob, "pre-install", "args: [create, demo-db]"), "", ""},
		{"a Job that calls a host", fmt.Sprintf(hookJob, "pre-install", "args: ['demo-db:5432']"), "", "missing-object"},
	} {
		wantWaitRule(t, c.name, needs+c.beside, c.values, c.rule)
	}
}

func TestAClaimIsNotLeftToWhoTurnsPersistenceOff(t *testing.T) {
	t.Parallel()
	const mounts = proxy + "      volumes: [{name: d, persistentVolumeClaim: {claimName: demo-data}}]\n"
	wantWaitRule(t, "off", mounts, "persistence: {enabled: false}", "missing-object")
	for name, rule := range map[string]string{"{{ .Release.Name }}-data": "", "{{ .Release.Name }}-logs": "missing-object"} {
		report := lintChart(t, testfiles.Files{
			"values.yaml": "makeClaim: false", "templates/a.yaml": mounts,
			"templates/b.yaml": "{{ if .Values.makeClaim }}\nkind: PersistentVolumeClaim\nmetadata:\n  name: " + name + "\n{{ end }}",
		}, Request{Explore: new(false)})
		want(t, strings.TrimPrefix(strings.Join(failing(report), " "), "wait/"), rule)
	}
}

func TestWaysToWaitForAJob(t *testing.T) {
	t.Parallel()
	starts := func(spec string) string { return "      initContainers: [{name: first, image: first, " + spec + "}]\n" }
	for name, pod := range map[string]string{
		"by label":      starts("args: [kubectl wait job -l step=setup]"),
		"by a variable": starts("args: [kubectl wait job/$(JOB)], env: [{name: JOB, value: setup}]"),
		"by a list":     starts("env: [{name: DEPENDENCY_JOBS, value: 'other,setup'}]"),
		"by its work":   starts("args: [manage.py migrate --check]"),
		"in a file": starts("args: [/s/run.sh], volumeMounts: [{name: s, mountPath: /s}]") + "      volumes: [{name: s, configMap: {name: s}}]" +
			object("v1", "ConfigMap", "s", "data: {run.sh: kubectl wait job/setup}"),
		"before serving": "          args: [kubectl wait job/setup && serve]\n          readinessProbe: {tcpSocket: {port: 80}}",
	} {
		wantWaitRule(t, name, proxy+pod+fmt.Sprintf(hookJob, "post-install", "args: [migrate]"), "", "late-dependency")
		wantWaitRule(t, name+" in time", proxy+pod+fmt.Sprintf(hookJob, "pre-install", "args: [migrate]"), "", "")
	}
	polls := proxy + starts("args: ['until kubectl get secret s; do sleep 1; done']")
	wantWaitRule(t, "for a Secret", polls+object("v1", "Secret", "s, annotations: {helm.sh/hook: post-install}", ""), "", "late-dependency")
}

func TestAHookCallsOnlySomeAddresses(t *testing.T) {
	t.Parallel()
	service := proxy + object("v1", "Service", "proxy", "spec: {selector: {app: proxy}, ports: [{port: 80}]}")
	for container, rule := range map[string]string{
		"env: [{name: API_URL, value: 'http://proxy'}]":                 "hook-order",
		"env: [{name: PUBLIC_URL, value: 'http://proxy'}]":              "",
		"args: ['nc -z proxy.default.svc 80']":                          "hook-order",
		"args: ['nc -z proxy-0.proxy.$(NAMESPACE) 80']":                 "hook-order",
		"env: [{name: DB_URL, value: 'pg://u:p@proxy/db'}]":             "hook-order",
		"env: [{name: DB_URL, value: 'pg://proxy:p@db.example/proxy'}]": "",
		"env: [{name: DB_DSN, value: 'proxy:p@tcp(db:3306)/proxy'}]":    "",
		"env: [{name: DB_URL, value: 'proxy://db.example'}]":            "",
		"args: ['pg_isready -h db -U proxy -d proxy']":                  "",
		"args: ['curl https://proxy.example.com']":                      "",
		"args: [create, '--host=proxy,proxy.default.svc']":              "",
		"args: [seed, --db-host=proxy]":                                 "hook-order",
		"args: ['curl http://proxy']":                                   "hook-order",
		"args: ['curl http://other -d redirect=http://proxy']":          "",
	} {
		wantWaitRule(t, container, service+fmt.Sprintf(hookJob, "pre-install", container), "", rule)
	}
}

func TestAHookThatRunsKubectlNeedsItsBinding(t *testing.T) {
	t.Parallel()
	job := fmt.Sprintf(hookJob, "pre-install", "args: [kubectl create secret generic s]") + "      serviceAccountName: platform"
	const binds = "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}\nsubjects: [{kind: ServiceAccount, name: platform}]"
	binding := func(name string) string { return object("rbac.authorization.k8s.io/v1", "RoleBinding", name, binds) }
	wantWaitRule(t, "regular", job+binding("b"), "", "hook-order")
	wantWaitRule(t, "an earlier hook", job+binding("b, annotations: {helm.sh/hook: pre-install}"), "", "")
}

func TestAPullSecretMustBeThereForItsImages(t *testing.T) {
	t.Parallel()
	const login = `stringData: {.dockerconfigjson: '{"auths": {"https://images.example/v1": {}}}'}`
	job := func(image, secrets string) string {
		return strings.Replace(fmt.Sprintf(hookJob, "pre-install", "args: [run]"), "image: setup", "image: "+image, 1) + "      imagePullSecrets: " + secrets
	}
	regular := object("v1", "Secret", "pull", login)
	hook := object("v1", "Secret", "pull, annotations: {helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded}", login)
	wantWaitRule(t, "regular", job("images.example/setup", "[{name: pull}]")+regular, "", "hook-order")
	wantWaitRule(t, "another registry", job("other.example/setup", "[{name: pull}]")+regular, "", "")
	wantWaitRule(t, "an official image", job("busybox", "[{name: pull}]")+object("v1", "Secret", "pull", ""), "", "")
	wantWaitRule(t, "beside another", job("images.example/setup", "[{name: mine}, {name: pull}]")+regular, "", "")
	wantWaitRule(t, "an earlier hook", job("images.example/setup", "[{name: pull}]")+hook, "", "")
	private := strings.Replace(proxy, "image: proxy", "image: images.example/proxy", 1)
	wantWaitRule(t, "deleted", private+"      imagePullSecrets: [{name: pull}]"+hook, "", "deleted-hook")
}

func TestAServiceIsOfNoUseBeforeItsPods(t *testing.T) {
	t.Parallel()
	service := object("v1", "Service", "proxy, annotations: {helm.sh/hook: pre-install}", "spec: {selector: {app: proxy}, ports: [{port: 80}]}")
	const polls = "args: ['until nc -z proxy 80; do sleep 1; done']"
	wantWaitRule(t, "before", proxy+service+fmt.Sprintf(hookJob, "pre-install", polls), "", "hook-order")
	wantWaitRule(t, "after", proxy+service+fmt.Sprintf(hookJob, "post-install", polls), "", "")
}

func TestACircleOfWaitsIsOneFinding(t *testing.T) {
	t.Parallel()
	waiting := func(name, awaited string) string {
		return "\n---\n" + strings.ReplaceAll(proxy, "proxy", name) +
			"      initContainers: [{name: wait, image: tools, args: ['until nc -z " + awaited + " 80; do sleep 1; done']}]" +
			object("v1", "Service", name, "spec: {selector: {app: "+name+"}, ports: [{port: 80}]}")
	}
	wantWaitRule(t, "two", waiting("a", "b")+waiting("b", "a"), "", "circular")
	wantWaitRule(t, "three, and one outside", waiting("a", "b")+waiting("b", "c")+waiting("c", "a")+waiting("d", "a"), "", "circular")
	wantWaitRule(t, "a chain", waiting("a", "b")+waiting("b", "c")+waiting("c", "database"), "", "")
}

func TestAMigrationFindsItsDatabaseThroughOtherObjects(t *testing.T) {
	t.Parallel()
	const hook = "settings, annotations: {helm.sh/hook: pre-install, helm.sh/hook-weight: '-1'}"
	database := proxy + object("v1", "Service", "proxy", "spec: {selector: {app: proxy}, ports: [{port: 80}]}")
	job := func(rest string) string { return database + fmt.Sprintf(hookJob, "pre-install", rest) }
	const all = "envFrom: [{configMapRef: {name: settings}}]"
	wantWaitRule(t, "a ConfigMap", job("args: [migrate], "+all)+object("v1", "ConfigMap", hook, "data: {DB_HOST: proxy}"), "", "hook-order")
	wantWaitRule(t, "another setting", job("args: [migrate], "+all)+object("v1", "ConfigMap", hook, "data: {CACHE_HOST: proxy}"), "", "")
	wantWaitRule(t, "another task", job("args: [announce], "+all)+object("v1", "ConfigMap", hook, "data: {DB_HOST: proxy}"), "", "")
	const one = "args: [migrate], env: [{name: DATABASE_URL, valueFrom: {secretKeyRef: {name: settings, key: url}}}]"
	wantWaitRule(t, "a Secret", job(one)+object("v1", "Secret", hook, `data: {url: {{ b64enc "pg://u:p@proxy/db" }} }`), "", "hook-order")
}

func TestAHookNeedsItsRuntimeClass(t *testing.T) {
	t.Parallel()
	job := fmt.Sprintf(hookJob, "pre-install", "args: [run]") + "      runtimeClassName: sandbox"
	wantWaitRule(t, "regular", job+object("node.k8s.io/v1", "RuntimeClass", "sandbox", "handler: sandbox"), "", "hook-order")
	wantWaitRule(t, "the cluster's", job, "", "")
}

func TestNotEveryMentionInALoopIsAWait(t *testing.T) {
	t.Parallel()
	service := object("v1", "Service", "proxy", "spec: {selector: {app: proxy}, ports: [{port: 80}]}")
	starts := func(script string) string {
		return proxy + "      initContainers: [{name: first, image: first, args: ['" + script + "']}]" + service
	}
	wantWaitRule(t, "a user", starts("until pg_isready -h db -U proxy; do sleep 1; done"), "", "")
	wantWaitRule(t, "another domain", starts("until curl https://proxy.example.com; do sleep 1; done"), "", "")
	wantWaitRule(t, "a few tries", starts("until curl proxy || [ $n -ge 3 ]; do n=$((n+1)); done"), "", "")
	job := func(script string) string {
		return strings.Replace(fmt.Sprintf(hookJob, "", "args: ['"+script+"']"), `helm.sh/hook: `, "", 1)
	}
	wantWaitRule(t, "a status", starts("kubectl wait job/setup")+job("kubectl rollout status deploy/proxy"), "", "circular")
	wantWaitRule(t, "a restart", starts("kubectl wait job/setup")+job("until work; do :; done; kubectl rollout restart deploy/proxy"), "", "")
}

func TestAScriptInAFileMayStopTheSidecar(t *testing.T) {
	t.Parallel()
	job := fmt.Sprintf(hookJob, "post-install", "args: [/s/run.sh], volumeMounts: [{name: s, mountPath: /s}]") +
		"      volumes: [{name: s, configMap: {name: s}}]\n    metadata: {labels: {sidecar.istio.io/inject: 'true'}}"
	wantWaitRule(t, "it does not", job+object("v1", "ConfigMap", "s", "data: {run.sh: work}"), "", "endless-job")
	wantWaitRule(t, "it does", job+object("v1", "ConfigMap", "s", "data: {run.sh: work; curl localhost/quitquitquit}"), "", "")
}

func TestANameThatAValueBuildsIsTheUsers(t *testing.T) {
	t.Parallel()
	template := proxy + "          envFrom: [{configMapRef: {name: {{ tpl .Values.name . | trimSuffix \"-env\" }}-env}}]"
	for name, findings := range map[string]int{"{{ .Release.Name }}": 1, `{{ printf "%s-a" .Release.Name }}`: 1, `{{ printf "%s-env" .Release.Name }}`: 0, "{{ .Release.Name }}-env": 0} {
		report := lintChart(t, testfiles.Files{"values.yaml": "name: '" + name + "'", "templates/a.yaml": template}, Request{})
		testfiles.Equal(t, findings, len(report.Findings))
	}
}
