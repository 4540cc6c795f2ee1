package chartguard.rules.compat["repeated-item_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.compat["repeated-item"] as rule

violation := sample.violation("repeated-item", "env[1]", "repeats a name")

test_server_side_apply_refuses_it if {
	some finding in rule.report with input as {"violations": [object.union(violation, sample.server_side)]}
	finding.severity == "error"
	contains(finding.message, "env[1] repeats a name")
}

test_quiet_for_another_reason if {
	other := object.union(violation, {"reason": "repeated-key"})
	count(rule.report) == 0 with input as {"violations": [object.union(other, sample.server_side)]}
}
