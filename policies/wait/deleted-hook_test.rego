package chartguard.rules.wait["deleted-hook_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["deleted-hook"] as rule

need := object.union(sample.need, {"state": "deleted", "provider": [sample.hook("Secret", "token", "pre-install")]})

test_a_deleted_hook_times_out if {
	some finding in rule.report with input as {"needs": [need]}
	finding.severity == "error"
	contains(finding.message, "a pre-install hook that is deleted")
}

test_quiet_if_it_is_only_late if {
	other := object.union(need, {"state": "late"})
	count(rule.report) == 0 with input as {"needs": [other]}
}
