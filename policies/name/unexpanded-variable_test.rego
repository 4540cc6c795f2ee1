package chartguard.rules.name["unexpanded-variable_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.name["unexpanded-variable"] as rule

env(list) := sample.workload("Deployment", {"containers": [{"name": "web", "env": list}]})

uses := {"name": "A", "value": "/$(B)"}

test_the_fault_is_named if {
	some finding in rule.report with input as {"objects": [env([uses, {"name": "B"}])]}
	contains(finding.message, `$(B)`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"objects": [env([{"name": "B"}, uses])]}
}
