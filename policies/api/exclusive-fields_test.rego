package chartguard.rules.api["exclusive-fields_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["exclusive-fields"] as rule

violation := sample.violation("exclusive-fields", "valueFrom", "may not be set together with value")

test_two_sources_fail if {
	some finding in rule.report with input as {"violations": [violation]}
	finding.severity == "error"
	contains(finding.message, "valueFrom may not be set together with value")
}

test_quiet_for_another_reason if {
	other := object.union(violation, {"reason": "wrong-type"})
	count(rule.report) == 0 with input as {"violations": [other]}
}
