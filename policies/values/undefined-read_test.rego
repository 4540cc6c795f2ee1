package chartguard.rules.values["undefined-read_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.values["undefined-read"] as rule

test_the_key_is_named if {
	some finding in rule.report with input as {"settings": [sample.setting("undefined-read", "a.b", "")]}
	contains(finding.message, "a.b")
}

test_quiet_for_another_problem if {
	count(rule.report) == 0 with input as {"settings": [sample.setting("unread", "a.b", "")]}
}
