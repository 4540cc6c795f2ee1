package chartguard.rules.values.placeholder_test

import data.chartguard.lib.sample
import data.chartguard.rules.values.placeholder as rule

setting := sample.setting("placeholder", "host", "${HOST}")

test_the_placeholder_is_named if {
	some finding in rule.report with input as {"settings": [setting]}
	contains(finding.message, "host holds the placeholder ${HOST}")
}

test_quiet_for_another_problem if {
	other := object.union(setting, {"problem": "unread"})
	count(rule.report) == 0 with input as {"settings": [other]}
}
