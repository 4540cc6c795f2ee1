package chartguard.rules.values["swallowed-false_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.values["swallowed-false"] as rule

setting := sample.setting("swallowed", "metrics", "")

test_the_key_is_named if {
	some finding in rule.report with input as {"settings": [setting]}
	contains(finding.message, "metrics is false")
}

test_quiet_for_another_problem if {
	other := object.union(setting, {"problem": "unread"})
	count(rule.report) == 0 with input as {"settings": [other]}
}
