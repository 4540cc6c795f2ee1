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
	"owner": "own",
}

test_helm_3_creates_it_twice if {
	some finding in rule.report with input as {"collisions": [collision]}
	finding.severity == "error"
	contains(finding.message, "is created twice")
}

test_quiet_if_an_equal_one_is_applied_over_it if {
	count(rule.report) == 0 with input as {"collisions": [object.union(collision, sample.server_side)]}
}

test_the_cure_follows_from_where_the_first_came if {
	every phase, cure in {"crds": "not in both", "pre-install": "--take-ownership"} {
		other := object.union(collision, {"other": {"phase": phase}, "same_step": phase == "crds", "refused": true})
		some finding in rule.report with input as {"collisions": [other]}
		contains(finding.fix, cure)
	}
}
