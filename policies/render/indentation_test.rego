package chartguard.rules.render.indentation_test

import data.chartguard.lib.sample
import data.chartguard.rules.render.indentation as rule

test_the_slip_is_named if {
	setting := object.union(sample.setting("indentation", "a.b", "this detail"), {"target": "labels"})
	some finding in rule.report with input as {"settings": [setting]}
	contains(finding.message, "this detail")
	finding.key == "a.b labels"
}

test_quiet_for_another_problem if {
	count(rule.report) == 0 with input as {"settings": [sample.setting("unread", "a.b", "")]}
}
