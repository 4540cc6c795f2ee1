package chartguard.rules.wait.paused_test

import data.chartguard.lib.sample
import data.chartguard.rules.wait.paused as rule

test_the_fault_is_named if {
	some finding in rule.report with input as {"objects": [sample.item("Deployment", "web", {"spec": {"paused": true}})]}
	contains(finding.message, `Deployment "web" is paused`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"objects": [sample.item("Deployment", "web", {"spec": {"paused": true, "replicas": 0}})]}
}
