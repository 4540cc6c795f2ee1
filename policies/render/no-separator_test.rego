package chartguard.rules.render["no-separator_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.render["no-separator"] as rule

test_the_slip_is_named if {
	some finding in rule.report with input as {"settings": [sample.setting("no-separator", "a.b", "this detail")]}
	contains(finding.message, "a.b")
}

test_quiet_for_another_problem if {
	count(rule.report) == 0 with input as {"settings": [sample.setting("unread", "a.b", "")]}
}
