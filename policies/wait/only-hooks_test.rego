package chartguard.rules.wait["only-hooks_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["only-hooks"] as rule

fact := {"object": sample.hook("Job", "task", "PreSync"), "cause": "only-hooks", "path": []}

test_the_fault_is_named if {
	some finding in rule.report with input as {"drifts": [fact]}
	contains(finding.message, `has only hooks`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"drifts": [object.union(fact, {"cause": "random"})]}
}
