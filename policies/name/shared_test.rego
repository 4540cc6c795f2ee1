package chartguard.rules.name.shared_test

import data.chartguard.lib.sample
import data.chartguard.rules.name.shared as rule

collision := {
	"object": sample.ref("ClusterRole", "web"),
	"other": object.union(sample.ref("ClusterRole", "web"), {"release": "blue"}),
	"step": sample.install,
	"owner": "other",
}

test_another_owner_fails if {
	some finding in rule.report with input as {"collisions": [collision]}
	contains(finding.message, `belongs to the release "blue"`)
}

test_quiet_within_one_release if {
	other := object.union(collision, {"owner": "own"})
	count(rule.report) == 0 with input as {"collisions": [other]}
}

test_a_deployer_that_takes_ownership_only_warns if {
	taken := object.union(collision, {"step": sample.flux, "identical": false})
	some finding in rule.report with input as {"collisions": [taken]}
	finding.severity == "warning"
}
