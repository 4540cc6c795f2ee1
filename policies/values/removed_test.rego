package chartguard.rules.values.removed_test

import data.chartguard.lib.sample
import data.chartguard.rules.values.removed as rule

test_the_new_name_is_offered if {
	setting := object.union(sample.setting("removed", "replicaCount", ""), {"meant": "replicas"})
	some finding in rule.report with input as {"settings": [setting]}
	contains(finding.message, "it seems to be replicas now")
}

test_the_schema_is_quoted if {
	some finding in rule.report with input as {"settings": [sample.setting("newly-refused", "mode", "mode must be one of [a]")]}
	contains(finding.message, "mode must be one of [a]")
}

test_quiet_for_a_key_that_never_was_read if {
	count(rule.report) == 0 with input as {"settings": [sample.setting("unread", "mode", "")]}
}
