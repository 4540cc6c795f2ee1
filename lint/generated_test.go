package lint

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// generator makes up a GitOps repository. Each release takes its port from some file, by one of the routes that its
// deployer has, and a few of those ports are invalid from the start.
type generator struct {
	*rand.Rand
	files testfiles.Files
}

var generatedClusters = []string{"staging", "prod"}

const ownURL = "https://example.com/ops"

func generateRepository(random *rand.Rand, deployer string) testfiles.Files {
	g := generator{random, testfiles.Files{"README.md": "Port 8080 is open.\n", "src/main.go": "package main\n", "notes/values.yaml": "port: 8080\n"}}
	g.addCharts()
	map[string]func(){"flux": g.addFlux, "argocd": g.addArgo, "helmfile": g.addHelmfile}[deployer]()
	return g.files
}

func (g generator) port() int {
	if g.IntN(6) == 0 {
		return 70_000 + g.IntN(1000)
	}
	return 8000 + g.IntN(1000)
}

func (g generator) values() string { return fmt.Sprintf("port: %d\n", g.port()) }

func (g generator) chart() string { return []string{"charts/web", "charts/api"}[g.IntN(2)] }

func (g generator) addCharts() {
	pod := strings.ReplaceAll(proxy, "name: proxy}", "name: {{ .Release.Name }}}") + "          ports:\n            - containerPort: {{ .Values.port }}\n"
	maps.Copy(g.files, testfiles.Files{
		"charts/web/Chart.yaml": testfiles.Chart("web", "../../shared/kit"), "charts/web/values.yaml": "port: 8080\n", "charts/web/README.md": "Web.\n",
		"charts/web/templates/pod.yaml": pod + `            - containerPort: {{ include "kit.port" . }}` + "\n",
		"shared/kit/Chart.yaml":         testfiles.Chart("kit") + "type: library\n", "shared/kit/templates/_port.tpl": `{{ define "kit.port" }}8001{{ end }}`,
		"charts/api/Chart.yaml": testfiles.Chart("api"), "charts/api/values.yaml": "port: 8080\n", "charts/api/files/admin": "8002",
		"charts/api/templates/pod.yaml": pod + `            - containerPort: {{ .Files.Get "files/admin" | default 80 }}` + "\n",
	})
}

func (g generator) addFlux() {
	layer := func(name, path, rest string) string {
		return fluxKustomization(name, "prune: true, path: ./"+path+rest)
	}
	for _, cluster := range generatedClusters {
		folder := "apps/" + cluster
		g.files["clusters/"+cluster+"/sync.yaml"] = layer("root", "clusters/"+cluster, "") +
			layer("apps", folder, ", postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}")
		g.files["clusters/"+cluster+"/settings.yaml"] = fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: web}\ndata: {PORT: '%d'}\n", g.port())
		resources, rest := "resources:\n- ../base\n", ""
		for i, route := range g.Perm(4)[:3] {
			name := fmt.Sprint(cluster, i)
			spec := ""
			switch route {
			case 0:
				spec = "  values:\n    " + g.values()
			case 1:
				spec = "  values:\n    port: ${PORT}\n"
			case 2:
				spec = "  valuesFrom: [{kind: ConfigMap, name: " + name + "}]"
				g.files[folder+"/"+name+"-values.yaml"] = g.values()
				rest += fmt.Sprintf("configMapGenerator:\n- {name: %s, namespace: web, files: [values.yaml=%[1]s-values.yaml], options: {disableNameSuffixHash: true}}\n", name)
			case 3:
				g.files[folder+"/"+name+"-patch.yaml"] = "- op: add\n  path: /spec/values\n  value:\n    " + g.values()
				rest += fmt.Sprintf("patches:\n- {path: %s-patch.yaml, target: {kind: HelmRelease, name: %[1]s}}\n", name)
			}
			g.files[folder+"/"+name+".yaml"] = helmRelease(name, g.chart(), spec)
			resources += "- " + name + ".yaml\n"
		}
		g.files[folder+"/kustomization.yaml"] = resources + rest
	}
	g.files["apps/base/kustomization.yaml"] = "resources:\n- shared.yaml\n# - parked.yaml\n"
	g.files["apps/base/shared.yaml"] = helmRelease("shared", g.chart(), "  values:\n    "+g.values())
	g.files["apps/base/parked.yaml"] = helmRelease("parked", g.chart(), "  values: {port: 70000}")
}

func (g generator) addArgo() {
	source := func(path, helm string) string {
		return fmt.Sprintf("source:\n    repoURL: %s\n    path: %s\n%s", ownURL, path, helm)
	}
	g.files["root.yaml"] = application("root", source("apps", ""))
	g.files["apps/inline.yaml"] = application("inline", source(g.chart(), "    helm:\n      valuesObject:\n        "+g.values()))
	g.files["apps/filed.yaml"] = application("filed", source(g.chart(), "    helm:\n      valueFiles:\n      - /env/first.yaml\n      - /env/second.yaml\n"))
	g.files["env/first.yaml"], g.files["env/second.yaml"] = g.values(), g.values()
	g.files["apps/team.yaml"] = application("team", source("charts/team", ""))
	g.files["charts/team/Chart.yaml"], g.files["charts/team/ports/made.txt"] = testfiles.Chart("team"), fmt.Sprint(g.port())
	g.files["charts/team/templates/app.yaml"] = application("made", source(g.chart(), `    helm: {valuesObject: {port: {{ .Files.Get "ports/made.txt" | default 80 }}}}`))
	g.files["apps/set.yaml"] = fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: set}
spec:
  generators: [{git: {repoURL: '%s', revision: HEAD, files: [{path: 'tenants/*.yaml'}]}}]
  template:
    metadata: {name: '{{name}}'}
    spec:
      destination: {namespace: web}
      source: {repoURL: '%[1]s', path: %s, helm: {parameters: [{name: port, value: '{{port}}'}]}}
`, ownURL, g.chart())
	for i := range 1 + g.IntN(2) {
		g.files[fmt.Sprintf("tenants/%d.yaml", i)] = fmt.Sprintf("name: tenant%d\nport: '%d'\n", i, g.port())
	}
}

func (g generator) addHelmfile() {
	environments := "environments:\n"
	for _, cluster := range generatedClusters {
		environments += fmt.Sprintf("  %s: {values: [env/%[1]s.yaml]}\n", cluster)
		g.files["env/"+cluster+".yaml"], g.files["values/"+cluster+"-own.yaml"] = g.values(), g.values()
	}
	g.files["environments.yaml"] = environments
	g.files["values/made.yaml.gotmpl"], g.files["values/fixed.yaml"] = "port: {{ .Values.port }}\n", g.values()
	g.files["helmfile.yaml.gotmpl"] = fmt.Sprintf(`bases: [environments.yaml]
---
helmfiles:
- more/helmfile.yaml
releases:
- {name: 'made-{{ .Environment.Name }}', chart: ./%s, values: [values/made.yaml.gotmpl]}
- {name: 'own-{{ .Environment.Name }}', chart: ./%s, values: ['values/{{ .Environment.Name }}-own.yaml']}
- {name: fixed, chart: ./%s, values: [values/fixed.yaml]}
# - {name: parked, chart: ./charts/web, values: [{port: 70000}]}
`, g.chart(), g.chart(), g.chart())
	g.files["more/helmfile.yaml"] = fmt.Sprintf("releases:\n- name: nested\n  chart: ../%s\n  values:\n  - %s", g.chart(), g.values())
}
