package lint

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// writeChart makes a chart with a workload, a Service and two toggles for each of its components.
func writeChart(b *testing.B, components int) string {
	b.Helper()
	folder := b.TempDir()
	files := map[string]string{"Chart.yaml": chartFile}
	for i := range components {
		files["values.yaml"] += fmt.Sprintf("c%d: {enabled: true, debug: false}\n", i)
		files[fmt.Sprintf("templates/c%d.yaml", i)] = strings.NewReplacer("proxy", fmt.Sprintf("c%d", i)).Replace("{{ if .Values.proxy.enabled }}\n" + proxy +
			"          args: [{{ if .Values.proxy.debug }}--debug{{ end }}]\n---\n" +
			"apiVersion: v1\nkind: Service\nmetadata: {name: proxy}\nspec: {selector: {app: proxy}, ports: [{port: 80}]}\n{{ end }}")
	}
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			b.Fatal(err)
		}
	}
	return folder
}

func benchmarkRun(b *testing.B, request Request) {
	b.Helper()
	b.ReportAllocs()
	for b.Loop() {
		if report, err := Run(b.Context(), request); err != nil || len(report.Findings) > 0 {
			b.Fatal(report, err)
		}
	}
}

func BenchmarkObjects(b *testing.B) {
	for _, components := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(2*components), func(b *testing.B) {
			benchmarkRun(b, Request{Paths: []string{writeChart(b, components)}, Explore: new(false)})
		})
	}
}

func BenchmarkValueSets(b *testing.B) {
	const components = 40
	for _, sets := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(sets), func(b *testing.B) {
			chart := writeChart(b, components)
			config := "version: 1\nexplore: false\ncharts:\n- path: .\n  valueSets:\n"
			for i := range sets {
				config += fmt.Sprintf("    s%d: {set: [c%d.debug=true, c%d.enabled=false]}\n", i, i%components, i/components)
			}
			path := filepath.Join(chart, ".chartguard.yaml")
			if err := os.WriteFile(path, []byte(config), 0o644); err != nil {
				b.Fatal(err)
			}
			benchmarkRun(b, Request{Config: path})
		})
	}
}

func BenchmarkCharts(b *testing.B) {
	for _, charts := range []int{1, 10, 100} {
		b.Run(fmt.Sprint(charts), func(b *testing.B) {
			request := Request{Explore: new(false)}
			for range charts {
				request.Paths = append(request.Paths, writeChart(b, 10))
			}
			benchmarkRun(b, request)
		})
	}
}

func BenchmarkExplore(b *testing.B) { benchmarkRun(b, Request{Paths: []string{writeChart(b, 40)}}) }

// BenchmarkReleases checks a cluster of 100 releases and, if helm is on the PATH, renders them in a loop beside that.
func BenchmarkReleases(b *testing.B) {
	const releases = 100
	b.Chdir(writeChart(b, 10))
	text := ""
	for i := range releases {
		text += fmt.Sprintf("---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: r%d, namespace: n%[1]d}\n"+
			"spec: {chart: {spec: {chart: ., sourceRef: {kind: GitRepository}}}, values: {c%d: {debug: true}}}\n", i, i%10)
	}
	if err := errors.Join(os.WriteFile("releases.yaml", []byte(text), 0o644), os.WriteFile(".helmignore", []byte("releases.yaml"), 0o644)); err != nil {
		b.Fatal(err)
	}
	b.Run("chartguard", func(b *testing.B) { benchmarkRun(b, Request{Paths: []string{"releases.yaml"}}) })
	b.Run("helm template", func(b *testing.B) {
		if _, err := exec.LookPath("helm"); err != nil {
			b.Skip("helm is not installed")
		}
		for b.Loop() {
			for i := range releases {
				if err := exec.CommandContext(b.Context(), "helm", "template", fmt.Sprint("r", i), ".", "--set", fmt.Sprintf("c%d.debug=true", i%10)).Run(); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
