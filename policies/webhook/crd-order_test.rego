package chartguard.rules.webhook["crd-order_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.webhook["crd-order"] as rule

unserved := {
	"object": sample.ref("Widget", "web"),
	"step": sample.install,
	"api_version": "example.com/v1",
	"reason": "crd-later",
	"crd": [sample.ref("CustomResourceDefinition", "widgets.example.com")],
}

test_a_late_crd_fails if {
	some finding in rule.report with input as {"unserved": [unserved]}
	finding.severity == "error"
	contains(finding.message, "applied only after")
}

test_quiet_if_the_case_has_no_crd if {
	other := object.union(unserved, {"reason": "no-crd", "crd": []})
	count(rule.report) == 0 with input as {"unserved": [other]}
}
