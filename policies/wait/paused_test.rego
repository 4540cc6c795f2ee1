package chartguard.rules.wait.paused_test

import data.chartguard.lib.sample
import data.chartguard.rules.wait.paused as rule

pod := {
	"object": sample.ref("Deployment", "web"),
	"step": sample.install,
	"paused": true,
	"starts": true,
}

test_a_paused_deployment_is_named if {
	some finding in rule.report with input as {"pods": [pod]}
	contains(finding.message, `Deployment "web" is paused`)
}

test_quiet_without_replicas if {
	other := object.union(pod, {"starts": false})
	count(rule.report) == 0 with input as {"pods": [other]}
}
