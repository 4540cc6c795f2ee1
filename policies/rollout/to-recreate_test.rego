package chartguard.rules.rollout["to-recreate_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["to-recreate"] as rule

recreation := {"object": sample.ref("Deployment", "web"), "step": sample.upgrade}

test_server_side_apply_fails if {
	some finding in rule.report with input as {"recreations": [object.union(recreation, sample.server_side)]}
	finding.severity == "error"
	contains(finding.message, "the upgrade fails")
}

test_quiet_for_a_patch if {
	count(rule.report) == 0 with input as {"recreations": [recreation]}
}
