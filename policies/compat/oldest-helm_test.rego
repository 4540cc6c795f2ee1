package chartguard.rules.compat["oldest-helm_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.compat["oldest-helm"] as rule

difference := {
	"kind": "oldest",
	"object": [],
	"path": [],
	"place": sample.place,
	"from": "3.19.0",
	"to": "4.2.0",
	"detail": "Service \"web\"",
	"cause": "a null is dropped",
	"code": "drops-null",
}

test_the_first_that_works_is_named if {
	some finding in rule.report with input as {"differences": [difference]}
	contains(finding.message, "Helm 4.2.0 and later")
}

test_quiet_for_another_difference if {
	other := object.union(difference, {"kind": "manifest"})
	count(rule.report) == 0 with input as {"differences": [other]}
}
