package chartguard.rules.values["quoted-boolean_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.values["quoted-boolean"] as rule

setting := sample.setting("quoted-boolean", "debug", "false")

test_the_text_is_named if {
	some finding in rule.report with input as {"settings": [setting]}
	contains(finding.message, `debug is the string "false"`)
}

test_quiet_for_another_problem if {
	other := object.union(setting, {"problem": "unread"})
	count(rule.report) == 0 with input as {"settings": [other]}
}
