package chartguard.rules.wait.forbidden_test

import data.chartguard.lib.sample
import data.chartguard.rules.wait.forbidden as rule

need := object.union(sample.need, {"kind": "ServiceAccount", "name": "setup", "state": "forbidden", "detail": "patch secrets"})

test_the_verb_is_named if {
	some finding in rule.report with input as {"needs": [need]}
	contains(finding.message, `ServiceAccount "setup", which may not patch secrets`)
}

test_quiet_for_another_state if {
	count(rule.report) == 0 with input as {"needs": [object.union(need, {"state": "late"})]}
}
