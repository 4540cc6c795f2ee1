package lint

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// brokenReferences returns the severities with which a change to some files breaks references.
func brokenReferences(t *testing.T, common, before, after testfiles.Files) []Severity {
	t.Helper()
	files := maps.Clone(common)
	maps.Copy(files, before)
	change(t, files, after)
	_, report := judgeChange(t, Request{NewOnly: true})
	var severities []Severity
	for _, f := range report.Findings {
		if f.Rule == "name/broken-reference" {
			severities = append(severities, f.Severity)
		}
	}
	return severities
}

// unseenRelease is a release in the namespace web whose chart is not at hand.
const unseenRelease = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: far, namespace: web}\n" +
	"spec: {chart: {spec: {chart: far, version: 1.0.0, sourceRef: {kind: HelmRepository, name: far}}}}\n"

func TestAChangeThatBreaksAReferenceBetweenReleasesIsReported(t *testing.T) {
	t.Parallel()
	const pods, routes, targets = "front/templates/pods.yaml", "front/templates/routes.yaml", "back/templates/targets.yaml"
	using := func(sources string) string { return proxy + "          envFrom: [" + sources + "]\n" }
	service := func(name string, port int) string {
		return object("v1", "Service", name, fmt.Sprintf("spec: {ports: [{port: %d}]}", port))
	}
	ingress := func(name string, port int) string {
		return object("networking.k8s.io/v1", "Ingress", "door", fmt.Sprintf("spec: {defaultBackend: {service: {name: %s, port: {number: %d}}}}", name, port))
	}
	betaIngress := object("networking.k8s.io/v1beta1", "Ingress", "door", "spec: {backend: {serviceName: api, servicePort: 80}}")
	settings, login := object("v1", "ConfigMap", "settings", ""), object("v1", "Secret", "login", "")
	common := testfiles.Files{
		"front/Chart.yaml": chartFile, "back/Chart.yaml": chartFile, "apps/front.yaml": helmRelease("front", "front", ""), "apps/back.yaml": helmRelease("back", "back", ""),
		pods: using("{configMapRef: {name: settings}}, {secretRef: {name: login}}"), routes: ingress("api", 80), targets: settings + login + service("api", 80),
	}
	otherMap := using("{configMapRef: {name: options}}, {secretRef: {name: login}}")
	for name, c := range map[string]struct {
		before, after testfiles.Files
		want          string
	}{
		"another ConfigMap":           {nil, testfiles.Files{pods: otherMap}, "[warning]"},
		"one that takes its place":    {nil, testfiles.Files{pods: otherMap, targets: login + service("api", 80)}, "[note]"},
		"one that is declared":        {nil, testfiles.Files{pods: otherMap, "back/templates/more.yaml": object("v1", "ConfigMap", "options", "")}, "[]"},
		"one that an unseen part has": {testfiles.Files{"apps/far.yaml": unseenRelease}, testfiles.Files{pods: otherMap}, "[]"},
		"one that was never declared": {testfiles.Files{targets: login + service("api", 80)}, testfiles.Files{pods: otherMap}, "[]"},
		"a further one in front":      {nil, testfiles.Files{pods: using("{configMapRef: {name: options}}, {configMapRef: {name: settings}}, {secretRef: {name: login}}")}, "[]"},
		"an existing Secret":          {nil, testfiles.Files{pods: using("{configMapRef: {name: settings}}, {secretRef: {name: vault}}")}, "[note]"},
		"a misspelt Secret":           {nil, testfiles.Files{pods: using("{configMapRef: {name: settings}}, {secretRef: {name: logni}}")}, "[warning]"},
		"another Service":             {nil, testfiles.Files{routes: ingress("shop", 80)}, "[warning]"},
		"another port":                {nil, testfiles.Files{routes: ingress("api", 81)}, "[warning]"},
		"a lost port":                 {nil, testfiles.Files{targets: settings + login + service("api", 81)}, "[warning]"},
		"a renamed Service":           {nil, testfiles.Files{targets: settings + login + service("shop", 80)}, "[warning]"},
		"renamed on both sides":       {nil, testfiles.Files{targets: settings + login + service("shop", 81), routes: ingress("shop", 81)}, "[]"},
		"a Service that moves":        {nil, testfiles.Files{targets: settings + login, "front/templates/more.yaml": service("api", 80)}, "[]"},
		"a removed release":           {testfiles.Files{"apps/far.yaml": unseenRelease}, testfiles.Files{"apps/back.yaml": ""}, "[warning]"},
		"removed with its route":      {nil, testfiles.Files{targets: settings + login, routes: ""}, "[]"},
		"the same under v1beta1":      {testfiles.Files{routes: betaIngress, ".chartguard.yaml": "kubeVersion: '1.21'"}, testfiles.Files{targets: settings + login}, "[warning]"},
	} {
		t.Run(name, func(t *testing.T) { want(t, brokenReferences(t, common, c.before, c.after), c.want) })
	}
}

func TestANewSwitchForAnExistingObjectBreaksNoReference(t *testing.T) {
	t.Parallel()
	const template = "c/templates/a.yaml"
	chart := func(name string) string {
		return proxy + "          envFrom: [{configMapRef: {name: " + name + "}}]\n" + object("v1", "ConfigMap", "settings", "")
	}
	after := testfiles.Files{template: chart(`{{ .Values.existingConfigMap | default "settings" }}`), "c/values.yaml": "existingConfigMap: ''"}
	want(t, brokenReferences(t, testfiles.Files{"c/Chart.yaml": chartFile}, testfiles.Files{template: chart("settings")}, after), "[]")
}

func TestAReleaseThatMovesToAnUnknownNamespaceIsReported(t *testing.T) {
	t.Parallel()
	const release, namespaces = "apps/a.yaml", "apps/namespaces.yaml"
	namespace := func(name string) string { return object("v1", "Namespace", name, "") }
	in := func(name, rest string) string { return helmRelease("a", "c", "  targetNamespace: "+name+"\n"+rest) }
	argo := func(name, options string) string {
		text := application("a", "source: {repoURL: 'https://example.com/ops', path: c}\n  syncPolicy: {automated: {prune: true}, syncOptions: ["+options+"]}")
		return strings.Replace(text, "namespace: web", "namespace: "+name, 1)
	}
	common := testfiles.Files{
		"c/Chart.yaml": chartFile, "c/templates/a.yaml": proxy, "prod/all.yaml": fluxKustomization("apps", "prune: true, path: apps"),
		namespaces: namespace("shop"), release: in("shop", ""),
	}
	withArgo := testfiles.Files{
		"prod/all.yaml": application("base", "source: {repoURL: 'https://example.com/ops', path: apps}"), release: argo("shop", ""),
	}
	for name, c := range map[string]struct {
		before, after testfiles.Files
		want          string
	}{
		"nothing makes it":            {nil, testfiles.Files{release: in("store", "")}, "[warning]"},
		"it is declared":              {nil, testfiles.Files{release: in("store", ""), namespaces: namespace("store")}, "[]"},
		"Flux creates it":             {nil, testfiles.Files{release: in("store", "  install: {createNamespace: true}")}, "[]"},
		"it is built in":              {nil, testfiles.Files{release: in("default", "")}, "[]"},
		"another release runs there":  {testfiles.Files{"apps/b.yaml": helmRelease("b", "d", "  targetNamespace: store"), "d/Chart.yaml": chartFile, "d/templates/a.yaml": object("v1", "ConfigMap", "b", "")}, testfiles.Files{release: in("store", "")}, "[]"},
		"an unseen part may make it":  {testfiles.Files{"apps/far.yaml": unseenRelease}, testfiles.Files{release: in("store", "")}, "[]"},
		"the old one is not declared": {testfiles.Files{namespaces: namespace("other")}, testfiles.Files{release: in("store", "")}, "[]"},
		"Argo CD does not create it":  {withArgo, testfiles.Files{release: argo("store", "")}, "[warning]"},
		"Argo CD creates it":          {withArgo, testfiles.Files{release: argo("store", "CreateNamespace=true")}, "[]"},
	} {
		t.Run(name, func(t *testing.T) { want(t, brokenReferences(t, common, c.before, c.after), c.want) })
	}
}

func TestHelmfileCreatesANamespaceUnlessToldOtherwise(t *testing.T) {
	t.Parallel()
	helmfile := func(rest string) testfiles.Files {
		return testfiles.Files{"helmfile.yaml": "releases: [{name: base, chart: ./base}, {name: a, chart: ./c, " + rest + "}]"}
	}
	common := testfiles.Files{"c/Chart.yaml": chartFile, "c/templates/a.yaml": proxy, "base/Chart.yaml": chartFile, "base/templates/a.yaml": object("v1", "Namespace", "shop", "")}
	for rest, severities := range map[string]string{"namespace: store": "[]", "namespace: store, createNamespace: false": "[warning]"} {
		t.Run(rest, func(t *testing.T) {
			want(t, brokenReferences(t, common, helmfile("namespace: shop"), helmfile(rest)), severities)
		})
	}
}
