package chartguard.rules.rollout["data-loss_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["data-loss"] as rule

deletion := sample.deletion

test_the_claim_is_named if {
	some finding in rule.report with input as {"deletions": [deletion]}
	contains(finding.message, `the upgrade deletes PersistentVolumeClaim "data" with its data`)
}

test_quiet_if_the_volume_stays if {
	count(rule.report) == 0 with input as {"deletions": [object.union(deletion, {"retained": true})]}
}
