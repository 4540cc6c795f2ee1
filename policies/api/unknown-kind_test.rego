package chartguard.rules.api["unknown-kind_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["unknown-kind"] as rule

unserved := {
	"object": sample.ref("Widget", "web"),
	"step": sample.install,
	"api_version": "example.com/v1",
	"reason": "no-crd",
}

test_a_missing_crd_is_named if {
	some finding in rule.report with input as {"unserved": [unserved]}
	contains(finding.message, "CRD for Widget in example.com/v1")
}

test_quiet_if_the_case_has_the_crd if {
	other := object.union(unserved, {"reason": "crd-later"})
	count(rule.report) == 0 with input as {"unserved": [other]}
}
