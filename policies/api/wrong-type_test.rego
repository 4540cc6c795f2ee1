package chartguard.rules.api["wrong-type_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["wrong-type"] as rule

violation := sample.violation("wrong-type", "spec.replicas", "must be a number")

test_a_string_for_a_number_fails if {
	some finding in rule.report with input as {"violations": [violation]}
	finding.severity == "error"
	contains(finding.message, "spec.replicas must be a number")
}

test_quiet_for_another_reason if {
	other := object.union(violation, {"reason": "invalid-value"})
	count(rule.report) == 0 with input as {"violations": [other]}
}
