package chartguard.rules.values.exponent_test

import data.chartguard.lib.sample
import data.chartguard.rules.values.exponent as rule

setting := sample.setting("exponent", "maxBytes", "1e+06")

test_the_printed_form_is_named if {
	some finding in rule.report with input as {"settings": [setting]}
	contains(finding.message, "maxBytes is printed as 1e+06")
}

test_quiet_for_another_problem if {
	other := object.union(setting, {"problem": "unread"})
	count(rule.report) == 0 with input as {"settings": [other]}
}
