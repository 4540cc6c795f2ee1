package chartguard.rules.values["dead-condition_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.values["dead-condition"] as rule

test_both_keys_are_named if {
	some finding in rule.report with input as {"settings": [sample.setting("dead-condition", "db.enabled", "database.enabled")]}
	regex.match(`db.enabled .* database.enabled`, finding.message)
}

test_quiet_for_another_problem if {
	count(rule.report) == 0 with input as {"settings": [sample.setting("unread", "a.b", "")]}
}
