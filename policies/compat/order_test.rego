package chartguard.rules.compat.order_test

import data.chartguard.lib.sample
import data.chartguard.rules.compat.order as rule

difference := {
	"kind": "order",
	"object": [],
	"path": [],
	"place": sample.place,
	"from": "3.19.0",
	"to": "4.2.0",
	"detail": "it comes before its webhook",
	"cause": "a null is dropped",
	"code": "drops-null",
}

test_both_orders_are_named if {
	some finding in rule.report with input as {"differences": [difference]}
	contains(finding.message, "with Helm 3.19.0, and after it with 4.2.0")
}

test_quiet_for_another_difference if {
	other := object.union(difference, {"kind": "manifest"})
	count(rule.report) == 0 with input as {"differences": [other]}
}
