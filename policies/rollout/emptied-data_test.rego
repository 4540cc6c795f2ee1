package chartguard.rules.rollout["emptied-data_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["emptied-data"] as rule

fact := {"object": sample.ref("Secret", "tls"), "step": sample.upgrade, "path": ["data"], "field": "data", "by": [sample.ref("Deployment", "operator")]}

test_the_fault_is_named if {
	some finding in rule.report with input as {"resets": [fact]}
	contains(finding.message, `empties data of Secret "tls"`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"resets": []}
}
