package analyze

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
)

func TestObjectsAreListedApartFromTheFacts(t *testing.T) {
	laidOut := build(helmver.Newest(3), install(t, service("api"), object("v1", "Secret", "s"+preInstall, "")))
	expect(t, "objects among the facts", len(Facts(laidOut).Objects), 0)
	expect(t, "objects", describe(Objects(laidOut.Items(), nil), func(o facts.Object) string { return fmt.Sprint(o.Body["kind"], " ", o.Object.Phase) }), "Secret pre-install; Service regular")
}

func TestWhatTheTimelineMetBecomesFacts(t *testing.T) {
	secret := object("v1", "Secret", "s", "")
	input := factsOf(install(t, secret, secret, object("v1", "Secret", "s", "type: Opaque"), object("v1", "Secret", "h, annotations: {helm.sh/hook: crd-install}", "")))
	expect(t, "identical collisions", describe(input.Collisions, func(c facts.Collision) string { return fmt.Sprint(c.Identical) }), "true; false")
	expect(t, "dropped", describe(input.DroppedHooks, func(d facts.DroppedHook) string { return d.Object.Name + " " + d.Hook }), "h crd-install")
}

func TestNeeds(t *testing.T) {
	uses := "containers: " + container("env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]")
	secret := func(metadata, rest string) string { return object("v1", "Secret", "s"+metadata, rest) }
	const entry = "stringData: {k: v}"
	for name, c := range map[string]struct {
		documents []string
		want      string
	}{
		"there":                {[]string{deployment("api", uses), secret("", entry)}, ""},
		"a null entry":         {[]string{deployment("api", uses), secret("", "data: {k: null}")}, ""},
		"absent":               {[]string{deployment("api", uses)}, "api needs Secret/s: absent"},
		"in another namespace": {[]string{deployment("api", uses), secret(", namespace: db", entry)}, "api needs Secret/s: absent"},
		"another key":          {[]string{deployment("api", uses), secret("", "stringData: {other: v}")}, "api needs Secret/s: no-key"},
		"after a hook":         {[]string{job("setup"+preInstall, uses), secret("", entry)}, "setup needs Secret/s: late"},
		"deleted": {
			[]string{deployment("api", uses), secret(", annotations: {helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded}", entry)},
			"api needs Secret/s: deleted",
		},
		"created by an earlier Job": {[]string{deployment("api", uses), job("keys"+preInstall, "containers: "+container("args: [create secret s]"))}, ""},
		"created by a later Job": {
			[]string{deployment("api", uses), job("keys"+postInstall, "containers: "+container("args: [create secret s]"))}, "api needs Secret/s: late",
		},
	} {
		expect(t, name, needsOf(install(t, c.documents...)), c.want)
	}
}

func TestWhoShouldSupplyAMissingObject(t *testing.T) {
	for name, c := range map[string]struct {
		values               chartWith
		chartMade, elsewhere bool
	}{
		"the chart":        {chartWith{}, true, false},
		"a value names it": {chartWith{"account": "demo-api"}, false, false},
	} {
		step := install(t, deployment("api", "serviceAccountName: demo-api, containers: "+container("")))
		step.Unrendered = c.values
		need := factsOf(step).Needs[0]
		expect(t, name, [2]bool{need.ChartMadeName, need.SuppliedElsewhere}, [2]bool{c.chartMade, c.elsewhere})
	}
}

func TestUnservedKinds(t *testing.T) {
	crd := func(metadata string) string {
		return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com"+metadata,
			"spec: {group: example.com, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true}]}")
	}
	widget := object("example.com/v1", "Widget", "w", "")
	for _, c := range []struct {
		documents []string
		want      string
	}{
		{[]string{widget}, "no-crd"},
		{[]string{widget, crd("")}, "crd-later"},
		{[]string{object("example.com/v1", "Widget", "w"+postInstall, ""), crd("")}, ""},
		{[]string{object("example.com/v2", "Widget", "w"+postInstall, ""), crd("")}, "version-not-served example.com/v1"},
		{[]string{object("batch/v1beta1", "CronJob", "c", "")}, "removed batch/v1"},
		{[]string{object("apps/v1", "Deploymnet", "d", "")}, "no-such-kind"},
	} {
		got := describe(factsOf(install(t, c.documents...)).Unserved, func(u facts.Unserved) string { return strings.TrimSpace(u.Reason + " " + u.Instead) })
		expect(t, c.documents[0], got, c.want)
	}
}

func webhookFor(fields string) string {
	return object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "check", "webhooks: [{name: check.example.com, "+
		"clientConfig: {service: {name: server, namespace: web}}, rules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [widgets]}], "+fields+"}]")
}

func TestRequestsThatReachAWebhookTooEarly(t *testing.T) {
	for _, c := range []struct {
		name, webhook, widget string
		wait                  model.Wait
		want                  string
	}{
		{"in the same batch", "", "", model.WaitLegacy, "w starting"},
		{"after the wait", "", postInstall, model.WaitLegacy, ""},
		{"with no wait", "", postInstall, model.WaitFalse, "w starting"},
		{"before the webhook", "", preInstall, model.WaitLegacy, ""},
		{"other labels", "objectSelector: {matchLabels: {a: b}}", "", model.WaitLegacy, ""},
		{"another namespace", "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: db}}", "", model.WaitLegacy, ""},
	} {
		step := install(t, webhookFor(c.webhook), service("server"), deployment("server", "containers: "+container("")), object("example.com/v1", "Widget", "w"+c.widget, ""))
		step.Release.Wait = c.wait
		expect(t, c.name, describe(factsOf(step).Admissions, func(a facts.Admission) string { return a.Object.Name + " " + a.State }), c.want)
	}
}

func TestHelm4AppliesAWebhookBeforeTheCustomKindsThatHelm3AppliedFirst(t *testing.T) {
	// Without a place in Helm's order, kinds go by the alphabet, where Gadget precedes ValidatingWebhookConfiguration.
	step := install(t, strings.Replace(webhookFor(""), "widgets", "gadgets", 1), object("example.com/v1", "Gadget", "g", ""))
	older, newer := build(helmver.Newest(3), step), build(helmver.Newest(4), step)
	if item, configuration := NewlyIntercepted(older, newer); item == nil || item.Name != "g" || configuration.Name != "check" {
		t.Errorf("from Helm 3 to 4: got %v, %v", item, configuration)
	}
	if item, _ := NewlyIntercepted(newer, older); item != nil {
		t.Errorf("from Helm 4 to 3: got %s", item.Name)
	}
}

func TestWorkloadsThatWantOneHostPort(t *testing.T) {
	listens := func(name, port, more string) string {
		return deployment(name, "containers: "+container("ports: [{containerPort: 80, "+port+"}]")+", "+more)
	}
	for _, c := range []struct{ port, first, second, want string }{
		{"hostPort: 80", "", "", "b a same"},
		{"hostPort: 81", "", "", ""},
		{"hostPort: 80, protocol: UDP", "", "", ""},
		{"", "", "hostNetwork: true", "b a same"},
		{"hostPort: 80", "nodeSelector: {pool: one}", "nodeSelector: {pool: two}", "b a disjoint"},
		{"hostPort: 80", "nodeSelector: {pool: one}", "", "b a unknown"},
	} {
		clashes := factsOf(install(t, listens("a", "hostPort: 80", c.first), listens("b", c.port, c.second))).PortClashes
		expect(t, fmt.Sprint(c), describe(clashes, func(p facts.PortClash) string { return p.Object.Name + " " + p.Other.Name + " " + p.Nodes }), c.want)
	}
}

func TestWhoSharesAClaim(t *testing.T) {
	mounts := "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}], containers: " + container("")
	for _, c := range []struct{ mode, first, second, want string }{
		{"ReadWriteOnce", "", "", "b free"},
		{"ReadWriteOnce", "nodeName: one", "nodeName: one", "b together"},
		{"ReadWriteOnce", "nodeName: one", "nodeName: two", "b apart"},
		{"ReadWriteMany", "", "", ""},
	} {
		claim := object("v1", "PersistentVolumeClaim", "data", "spec: {accessModes: ["+c.mode+"]}")
		shared := factsOf(install(t, claim, deployment("a", mounts+", "+c.first), deployment("b", mounts+", "+c.second))).SharedClaims
		expect(t, fmt.Sprint(c), describe(shared, func(s facts.SharedClaim) string { return s.Object.Name + " " + s.Placement }), c.want)
	}
}

func TestAServiceThatSelectsNothingHasNearMisses(t *testing.T) {
	described := factsOf(install(t, service("apj"), deployment("api", "containers: "+container("ports: [{containerPort: 443}]")))).Services[0]
	expect(t, "backends", len(described.Backends), 0)
	expect(t, "near misses", describe(described.NearMisses, func(m facts.NearMiss) string { return fmt.Sprintln(m.Object.Name, m.Differing, m.HasPorts) }), "api [app] true\n")
}

func TestContainersThatCannotStart(t *testing.T) {
	for fields, want := range map[string]string{
		"image: 'app:1'":    "",
		"image: 'app:'":     "image",
		"image: '${IMAGE}'": "",
		"image: app, resources: {limits: {memory: 128}}":                   "memory",
		"image: app, securityContext: {runAsUser: 0}":                      "root",
		"image: app, securityContext: {runAsUser: 0, runAsNonRoot: false}": "",
	} {
		input := factsOf(install(t, deployment("api", "securityContext: {runAsNonRoot: true}, containers: [{name: main, "+fields+"}]")))
		expect(t, fields, describe(input.Unstartable, func(u facts.Unstartable) string { return u.Cause }), want)
	}
}

func TestADigestChangesOnlyWithWhatCanHangARollout(t *testing.T) {
	digest := func(fields string) string {
		return FileDigests(build(helmver.Newest(3), install(t, deployment("api", "containers: "+container(fields)))))["c/templates/all.yaml"]
	}
	expect(t, "arguments change it", digest("args: [a]") != digest(""), false)
	expect(t, "a host port changes it", digest("ports: [{hostPort: 80}]") != digest(""), true)
}
