package chartguard.rules.wait["deleted-object_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["deleted-object"] as rule

need := object.union(sample.need, {"step": sample.upgrade, "state": "deleted", "detail": "upgrade", "provider": [sample.ref("Secret", "token")]})

test_the_upgrade_deletes_it if {
	some finding in rule.report with input as {"needs": [need]}
	contains(finding.message, `needs Secret "token", which the upgrade deletes`)
}

test_quiet_for_a_delete_policy if {
	count(rule.report) == 0 with input as {"needs": [object.union(need, {"detail": "hook-succeeded"})]}
}
