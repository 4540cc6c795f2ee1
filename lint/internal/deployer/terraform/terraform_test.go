package terraform_test

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/deployer/deployertest"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func release(name, rest string) string {
	return fmt.Sprintf("resource \"helm_release\" %q {\n  name = %q\n  chart = \"./charts/a\"\n%s\n}\n", name, name, rest)
}

func module(text string) testfiles.Files { return testfiles.Files{"main.tf": text} }

func TestTerraform(t *testing.T) {
	deployertest.Run(t, map[string]deployertest.Case{
		"the provider's defaults": {Files: module(release("a", "")), Releases: []string{"default/a charts/a wait=true jobs=false"}},
		"a file as Windows saves it": {
			Files: module("\ufeffresource \"helm_release\" \"a\" {\r\n  name = \"a\"\r\n  chart = \"charts/a\"\r\n}\r\n"), Releases: []string{"default/a charts/a"},
		},
		"order by way of another resource": {
			Files: module(release("b", "depends_on = [time_sleep.pause]") + release("a", "") + release("c", "namespace = helm_release.b.namespace") +
				"resource \"time_sleep\" \"pause\" {\n depends_on = [helm_release.a]\n}"),
			Releases: []string{"default/a charts/a wait=true jobs=false after=[]", "default/b charts/a wait=true jobs=false after=[a]", "after=[a b]"},
		},
		"a cycle ends": {Files: module(release("a", "values = [local.a]") + "locals {\n a = local.a\n}"), Releases: []string{"partial=true"}, Skipped: []string{"checked without"}},
		"dynamic blocks": {
			Files:    module(release("a", "dynamic \"set\" {\n for_each = { x = 1, y = 2 }\n content {\n name = set.key\n value = set.value\n type = \"string\"\n}\n}")),
			Releases: []string{"string=[x=1 y=2]"},
		},
		"a list, and a key that is set twice": {
			Files:    module(release("a", `set_list = [{ name = "x", value = ["a", "b"] }]`+"\n"+`set = [{ name = "x", value = "c", type = "string" }]`)),
			Releases: []string{"set=[x={a,b}] string=[]"},
		},
		"a count of none, and one that is unknown": {
			Files: module(release("a", "count = 0") + release("b", "count = data.site.here.size")), Releases: []string{"default/b"},
		},
		"an unknown switch is left out": {
			Files:    module("variable \"on\" {\n type = bool\n}\n" + release("a", "values = [yamlencode({ on = var.on, port = 80 })]")),
			Releases: []string{`("port": 80) set=[] string=[] partial=true`}, Skipped: []string{"checked without"},
		},
		"an unknown directive hides only its lines": {
			Files:    module(release("a", "values = [<<-END\n port: 80\n %{if data.a.b.c}tls: true%{endif}\n END\n]")),
			Releases: []string{"main.tf:5(port: 80) set=[] string=[] partial=true"}, Skipped: []string{"checked without"},
		},
		"a text that is cut from an unknown one": {
			Files:    module(release("a", `set = [{ name = "x", value = substr("a-${data.a.b.c}", 0, 4) }]`)),
			Releases: []string{"set=[x=value-not-known]"}, Skipped: []string{"checked without"},
		},
		"a file outside the repository is not read": {
			Files: module(release("a", `values = [file("../secret.yaml")]`)), Releases: []string{"after=[] set=[] string=[] partial=true"}, Skipped: []string{"checked without"},
		},
		"a misspelt argument": {
			Files: module(release("a", "namespce = \"web\"")), Releases: []string{"default/a"}, Flaws: []string{"main.tf:4: declaration: the provider has no argument namespce; did you mean namespace?"},
		},
		"a template that lacks a variable": {
			Files: testfiles.Files{"main.tf": release("a", `values = [templatefile("a.tftpl", {})]`), "a.tftpl": "\nport: ${port}"},
			Flaws: []string{"a.tftpl:2: declaration: the template reads port"}, Skipped: []string{"not checked"},
		},
		"providers with aliases": {
			Files: module(release("a", "") + release("b", "provider = helm.edge")), Releases: []string{"default/a", "for edge: default/b"},
		},
		"variables outside the module, and a backend's": {
			Files: testfiles.Files{
				"live/shop/main.tf":        "variable \"name\" {}\nresource \"helm_release\" \"a\" {\n name = var.name\n chart = \"../../charts/a\"\n}",
				"live/shop/backend.tfvars": `bucket = "state"`, "variables/dev/shop.tfvars": `name = "dev"`, "variables/prod/shop.tfvars": `name = "prod"`,
			},
			Releases: []string{"for dev/shop: default/dev", "for prod/shop: default/prod"},
		},
		"layers of variables, an override, and labels without quotes": {
			Files: testfiles.Files{
				"main.tf":       "variable \"a\" {}\nvariable \"b\" {}\nresource helm_release a {\n name = \"${var.a}-${var.b}\"\n chart = \"charts/a\"\n set {\n name = \"x\"\n}\n}",
				"override.tf":   "resource helm_release a {\n set {\n name = \"y\"\n value = 1\n}\n}",
				"common.tfvars": `a = "shop"`, "dev.tfvars": `b = "dev"`, "prod.tfvars": `b = "prod"`,
			},
			Releases: []string{"default/shop-dev charts/a wait=true jobs=false after=[] set=[y=1]", "default/shop-prod"},
		},
		"a text that does not decode": {
			Files: module(release("a", `values = [yamlencode(yamldecode("a: b: c"))]`)), Flaws: []string{"is not valid YAML"}, Skipped: []string{"not checked"},
		},
		"a count past the limit": {Files: module("resource \"kubernetes_secret\" \"a\" {\n count = 1e9\n}\n" + release("a", "")), Err: "20000 instances"},
	})
}
