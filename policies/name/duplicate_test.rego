package chartguard.rules.name.duplicate_test

import data.chartguard.lib.sample
import data.chartguard.rules.name.duplicate as rule

collision := {
	"object": sample.ref("Service", "web"),
	"other": sample.ref("Service", "web"),
	"step": sample.install,
	"same_step": true,
	"identical": true,
	"existed": false,
}

test_helm_3_creates_it_twice if {
	some verdict in rule.report with input as {"helm": {"server_side_apply": false}, "collisions": [collision]}
	verdict.severity == "error"
	contains(verdict.message, "is created twice")
}

test_quiet_if_an_equal_one_is_applied_over_it if {
	count(rule.report) == 0 with input as {"helm": {"server_side_apply": true}, "collisions": [collision]}
}
