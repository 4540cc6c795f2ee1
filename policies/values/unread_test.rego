package chartguard.rules.values.unread_test

import data.chartguard.lib.sample
import data.chartguard.rules.values.unread as rule

setting := object.union(sample.setting("unread", "color", ""), {"meant": "colour", "resembles": "spelling"})

test_the_key_that_is_read_is_named if {
	some finding in rule.report with input as {"settings": [setting]}
	contains(finding.message, "the chart reads colour")
}

test_quiet_for_a_default if {
	other := object.union(setting, {"by_user": false})
	count(rule.report) == 0 with input as {"settings": [other]}
}
