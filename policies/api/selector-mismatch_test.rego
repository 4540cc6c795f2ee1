package chartguard.rules.api["selector-mismatch_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["selector-mismatch"] as rule

violation := sample.violation("selector-mismatch", "spec.selector", "does not match")

test_a_mismatch_fails if {
	some verdict in rule.report with input as {"violations": [violation]}
	verdict.severity == "error"
	contains(verdict.message, "spec.selector does not match")
}

test_quiet_for_another_reason if {
	other := object.union(violation, {"reason": "wrong-type"})
	count(rule.report) == 0 with input as {"violations": [other]}
}
