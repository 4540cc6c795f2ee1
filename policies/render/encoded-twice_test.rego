package chartguard.rules.render["encoded-twice_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.render["encoded-twice"] as rule

test_the_slip_is_named if {
	some finding in rule.report with input as {"settings": [sample.setting("encoded-twice", "a.b", "this detail")]}
	contains(finding.message, "this detail")
}

test_quiet_for_another_problem if {
	count(rule.report) == 0 with input as {"settings": [sample.setting("unread", "a.b", "")]}
}
