package chartguard.rules.api["unknown-field_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["unknown-field"] as rule

violation := sample.violation("unknown-field", "spec.replica", "is not a field")

test_helm_3_drops_the_field if {
	some finding in rule.report with input as {"violations": [violation]}
	finding.severity == "warning"
	contains(finding.message, "is dropped")
}

test_quiet_for_another_reason if {
	other := object.union(violation, {"reason": "wrong-type"})
	count(rule.report) == 0 with input as {"violations": [other]}
}
