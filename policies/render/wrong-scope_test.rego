package chartguard.rules.render["wrong-scope_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.render["wrong-scope"] as rule

setting := sample.setting("wrong-scope", "", ".Values.port")

test_the_mistake_is_named if {
	some finding in rule.report with input as {"settings": [setting]}
	contains(finding.message, `so .Values.port fails`)
}

test_quiet_for_another_problem if {
	count(rule.report) == 0 with input as {"settings": [object.union(setting, {"problem": "unread"})]}
}
