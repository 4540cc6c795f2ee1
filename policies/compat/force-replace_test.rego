package chartguard.rules.compat["force-replace_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.compat["force-replace"] as rule

fact := object.union(sample.item("Service", "web", {}), {"step": {"action": "upgrade", "forces": true, "server_side": true}})

test_the_fault_is_named if {
	some finding in rule.report with input as {"objects": [fact]}
	contains(finding.message, `cannot replace`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"objects": [object.union(fact, {"step": {"server_side": false}})]}
}
