package chartguard.rules.rollout["becomes-hook_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["becomes-hook"] as rule

deletion := object.union(sample.deletion, {"deleted": sample.hook("Role", "reader", "pre-upgrade")})

test_the_hook_is_named if {
	some finding in rule.report with input as {"deletions": [deletion]}
	contains(finding.message, `makes the hook Role "reader" and then deletes it`)
}

test_quiet_if_a_pod_needs_it if {
	count(rule.report) == 0 with input as {"deletions": [object.union(deletion, {"needed": true})]}
}
