package chartguard.rules.values["repeated-key_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.values["repeated-key"] as rule

setting := sample.setting("repeated", "image", "3")

test_the_lost_line_is_named if {
	some finding in rule.report with input as {"settings": [setting]}
	contains(finding.message, "on line 3 is lost")
}

test_quiet_for_another_problem if {
	other := object.union(setting, {"problem": "unread"})
	count(rule.report) == 0 with input as {"settings": [other]}
}
