package chartguard.rules.api["repeated-key_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["repeated-key"] as rule

violation := sample.violation("repeated-key", "data", "is written twice")

test_a_lost_value_warns if {
	some finding in rule.report with input as {"violations": [violation]}
	finding.severity == "warning"
	contains(finding.message, "data is written twice")
}

test_quiet_for_another_reason if {
	other := object.union(violation, {"reason": "wrong-type"})
	count(rule.report) == 0 with input as {"violations": [other]}
}
