package chartguard.rules.api["invalid-value_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["invalid-value"] as rule

violation := sample.violation("invalid-value", "spec.schedule", "is required")

test_a_missing_field_fails if {
	some finding in rule.report with input as {"violations": [violation]}
	finding.severity == "error"
	contains(finding.message, "spec.schedule is required")
}

test_quiet_for_another_reason if {
	other := object.union(violation, {"reason": "wrong-type"})
	count(rule.report) == 0 with input as {"violations": [other]}
}
