package chartguard.rules.compat.difference_test

import data.chartguard.lib.sample
import data.chartguard.rules.compat.difference as rule

difference := {
	"kind": "manifest",
	"object": [],
	"path": [],
	"place": sample.place,
	"from": "3.19.0",
	"to": "4.2.0",
	"detail": "Service \"web\"",
	"cause": "a null is dropped",
	"code": "drops-null",
}

test_both_releases_are_named if {
	some finding in rule.report with input as {"differences": [difference]}
	contains(finding.message, "differs between Helm 3.19.0 and 4.2.0")
}

test_quiet_for_another_difference if {
	other := object.union(difference, {"kind": "order"})
	count(rule.report) == 0 with input as {"differences": [other]}
}
