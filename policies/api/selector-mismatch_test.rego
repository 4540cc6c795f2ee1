package chartguard.rules.api["selector-mismatch_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["selector-mismatch"] as rule

violation := sample.violation("selector-mismatch", "spec.selector", "does not match")

test_a_mismatch_fails if {
	some finding in rule.report with input as {"violations": [violation]}
	finding.severity == "error"
	contains(finding.message, "spec.selector does not match")
}

test_quiet_for_another_reason if {
	other := object.union(violation, {"reason": "wrong-type"})
	count(rule.report) == 0 with input as {"violations": [other]}
}
