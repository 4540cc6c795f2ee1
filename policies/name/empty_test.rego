package chartguard.rules.name.empty_test

import data.chartguard.lib.sample
import data.chartguard.rules.name.empty as rule

nameless := {
	"object": sample.ref("Job", ""),
	"step": sample.install,
	"has_metadata": true,
	"generate_name": true,
	"delete_policies": [],
}

test_generate_name_fails if {
	some finding in rule.report with input as {"nameless": [nameless]}
	finding.severity == "error"
	contains(finding.message, "generateName in place of a name")
}

test_quiet_for_a_hook_that_is_never_deleted if {
	other := object.union(nameless, {"object": {"phase": "pre-install"}, "delete_policies": ["hook-failed"]})
	count(rule.report) == 0 with input as {"nameless": [other]}
}
