package chartguard.rules.compat["null-field_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.compat["null-field"] as rule

violations := [sample.violation("null-field", "spec.a", "is null")]

test_server_side_apply_refuses_it if {
	some finding in rule.report with input as {"violations": [object.union(violations[0], sample.server_side)]}
	finding.severity == "error"
}

test_a_create_drops_it if {
	count(rule.report) == 0 with input as {"violations": violations}
}
