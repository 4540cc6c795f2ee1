package k3s_test

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/deployer/deployertest"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func object(kind, spec string) string {
	return "apiVersion: helm.cattle.io/v1\nkind: " + kind + "\nmetadata: {name: db, namespace: kube-system}\nspec: {" + spec + "}\n"
}

func TestK3s(t *testing.T) {
	const chart = "chart: repo/db, version: 1.0.0"
	config := object("HelmChartConfig", "valuesContent: 'from: config'")
	deployertest.Run(t, map[string]deployertest.Case{
		"the types under set": {
			Texts:    []string{object("HelmChart", chart+`, set: {a: 1, b: "1", c: "true", d: "x,y"}`)},
			Releases: []string{`kube-system/db vendor/db wait=false jobs=false after=[] set=[a=1 c=true] string=[b=1 d=x\,y]`},
		},
		"a config belongs to the chart beside it": {
			Files:    testfiles.Files{"dev/a.yaml": object("HelmChart", chart), "dev/b.yaml": config, "prod/a.yaml": object("HelmChart", chart)},
			Releases: []string{"dev/b.yaml:4(from: config)", "after=[] set=[]"},
		},
		"a config of a packaged chart": {Texts: []string{config}, Skipped: []string{"comes with k3s or RKE2"}},
	})
}
