package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// reconciledCRD starts each object with a status that its controller has yet to write.
const reconciledCRD = widgetCRD +
	"            status: {type: object, default: {observedGeneration: -1}, properties: {observedGeneration: {type: integer}}}\n"

// wantFailing checks the rules of a chart's errors and warnings, as an install with the upgrade and the uninstall after it.
func wantFailing(t *testing.T, name string, files testfiles.Files, rules string) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		var found []string
		for _, finding := range lintChart(t, files, Request{Explore: new(false)}).Findings {
			if finding.Severity != "note" {
				found = append(found, finding.Rule)
			}
		}
		slices.Sort(found)
		want(t, strings.Join(found, " "), rules)
	})
}

func TestTemplatesSeeTheCluster(t *testing.T) {
	t.Parallel()
	const has = `.Capabilities.APIVersions.Has "example.com/v1/Widget"`
	demands := "{{ if not (" + has + ") }}{{ fail \"no CRD\" }}{{ end }}" + object("v1", "ConfigMap", "c", "")
	wantFailing(t, "its own crds", testfiles.Files{"crds/a.yaml": reconciledCRD, "templates/a.yaml": demands}, "")
	only(t, lintChart(t, testfiles.Files{"templates/a.yaml": demands}, Request{AllowIncomplete: new(true)}), "values/refused")
	wantFailing(t, "a CRD only while there is none", testfiles.Files{"templates/a.yaml": "{{ if not (" + has + ") }}" + reconciledCRD + "{{ end }}"}, "rollout/data-loss")
	wantFailing(t, "the whole list", testfiles.Files{"templates/a.yaml": `{{ if not (has "example.com/v1" .Capabilities.APIVersions) }}` + reconciledCRD + "{{ end }}"}, "rollout/data-loss")

	claim := object("v1", "PersistentVolumeClaim", "data", `spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  {{- with lookup "v1" "PersistentVolumeClaim" .Release.Namespace "data" }}
  volumeName: {{ .spec.volumeName }}
  volumeMode: {{ required "no default" .spec.volumeMode }}
  {{- $_ := required "no owner" (index .metadata.annotations "meta.helm.sh/release-name") }}
  {{- end }}`)
	mounts := proxy + "      volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]\n"
	wantFailing(t, "a stored claim", testfiles.Files{"templates/a.yaml": mounts + claim}, "")
}

func TestHelm4WaitsForTheStatusOfACustomResource(t *testing.T) {
	t.Parallel()
	widget := object("example.com/v1", "Widget", "first", "")
	late := strings.Replace(proxy, "name: proxy", "name: proxy, annotations: {helm.sh/hook: post-install}", 1)
	wantFailing(t, "a late controller", testfiles.Files{"crds/a.yaml": reconciledCRD, "templates/a.yaml": late + widget}, "wait/late-dependency")
	wantFailing(t, "one in time", testfiles.Files{"crds/a.yaml": reconciledCRD, "templates/a.yaml": proxy + widget}, "")
}

func TestHooksAndTheirClaims(t *testing.T) {
	t.Parallel()
	claim := func(metadata string) string {
		return object("v1", "PersistentVolumeClaim", "data"+metadata, "spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}")
	}
	const volume, succeeded = "      volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]\n", ", helm.sh/hook-delete-policy: hook-succeeded"
	job := func(hook string) string { return fmt.Sprintf(hookJob, hook, "args: [unpack]") + volume }
	scratch := claim(", annotations: {helm.sh/hook: pre-install" + succeeded + "}")
	wantFailing(t, "a Job that stays", testfiles.Files{"templates/a.yaml": scratch + job("pre-install")}, "wait/claim-in-use")
	wantFailing(t, "a Job that goes", testfiles.Files{"templates/a.yaml": scratch + job("pre-install"+succeeded)}, "")
	wantWaitRule(t, "at the uninstall", proxy+volume+claim("")+job("post-install"), "", "claim-in-use")
}

func TestAnInjectedBundleConflicts(t *testing.T) {
	t.Parallel()
	configuration := func(annotations, bundle string) testfiles.Files {
		return testfiles.Files{"templates/a.yaml": object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "check, annotations: {"+annotations+"}",
			"webhooks: [{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://example.com', "+bundle+"}}]")}
	}
	const injected = "cert-manager.io/inject-ca-from: default/ca"
	wantFailing(t, "an empty one", configuration(injected, "caBundle: ''"), "compat/field-conflict")
	wantFailing(t, "none", configuration(injected, ""), "")
	wantFailing(t, "no injector", configuration("", "caBundle: ''"), "")

	const rbac = "rbac.authorization.k8s.io/v1"
	patched := configuration("", "caBundle: ''")
	patched["templates/b.yaml"] = fmt.Sprintf(hookJob, "post-install", "args: [patch, --webhook-name=check]") +
		object(rbac, "ClusterRole", "r", "rules: [{apiGroups: ['*'], resources: [validatingwebhookconfigurations], verbs: [update]}]") +
		object(rbac, "ClusterRoleBinding", "b", "roleRef: {kind: ClusterRole, name: r}\nsubjects: [{kind: ServiceAccount, name: default, namespace: default}]")
	wantFailing(t, "a hook", patched, "compat/field-conflict")
}

func TestWhatElseTheKubeletRefuses(t *testing.T) {
	t.Parallel()
	const mount = "volumeMounts: [{name: v, mountPath: /v, subPathExpr: $(POD)}]"
	for fields, rules := range map[string]string{
		"command: [serve --fast]": "wait/unstartable", "command: [sh, -c, serve --fast]": "",
		mount: "wait/unstartable", mount + "\n          env: [{name: POD, value: a}]": "",
	} {
		wantFailing(t, fields, testfiles.Files{"templates/a.yaml": proxy + "          " + fields + "\n      volumes: [{name: v, emptyDir: {}}]"}, rules)
	}
}
