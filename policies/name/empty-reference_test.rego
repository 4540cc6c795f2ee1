package chartguard.rules.name["empty-reference_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.name["empty-reference"] as rule

violation := sample.violation("empty-reference", "secretName", "is empty")

test_an_empty_name_fails if {
	some finding in rule.report with input as {"violations": [violation]}
	finding.severity == "error"
	contains(finding.message, "secretName is empty")
}

test_quiet_for_another_reason if {
	other := object.union(violation, {"reason": "wrong-type"})
	count(rule.report) == 0 with input as {"violations": [other]}
}
