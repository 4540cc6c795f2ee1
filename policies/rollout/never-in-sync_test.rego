package chartguard.rules.rollout["never-in-sync_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["never-in-sync"] as rule

fact := {"object": sample.ref("Secret", "token"), "cause": "random", "path": ["data"], "field": "data.token"}

test_the_fault_is_named if {
	some finding in rule.report with input as {"drifts": [fact]}
	contains(finding.message, `data.token of Secret "token"`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"drifts": [object.union(fact, {"cause": "only-hooks"})]}
}
