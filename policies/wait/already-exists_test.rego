package chartguard.rules.wait["already-exists_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["already-exists"] as rule

need := object.union(sample.need, {"object": sample.hook("Job", "keys", "pre-upgrade"), "step": sample.upgrade, "state": "exists"})

test_the_object_is_named if {
	some finding in rule.report with input as {"needs": [need]}
	contains(finding.message, `the upgrade fails: Job "keys" creates Secret "token"`)
}

test_quiet_for_another_state if {
	count(rule.report) == 0 with input as {"needs": [object.union(need, {"state": "late"})]}
}
