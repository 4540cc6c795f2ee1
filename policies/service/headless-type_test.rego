package chartguard.rules.service["headless-type_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.service["headless-type"] as rule

violation := sample.violation("headless-type", "spec.type", "is NodePort")

test_a_headless_node_port_fails if {
	some finding in rule.report with input as {"violations": [violation]}
	finding.severity == "error"
	contains(finding.message, "spec.type is NodePort")
}

test_quiet_for_another_reason if {
	other := object.union(violation, {"reason": "wrong-type"})
	count(rule.report) == 0 with input as {"violations": [other]}
}
