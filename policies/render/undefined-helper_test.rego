package chartguard.rules.render["undefined-helper_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.render["undefined-helper"] as rule

setting := sample.setting("undefined-helper", "", "web.name")

test_the_mistake_is_named if {
	some finding in rule.report with input as {"settings": [setting]}
	contains(finding.message, `no template defines "web.name"`)
}

test_quiet_for_another_problem if {
	count(rule.report) == 0 with input as {"settings": [object.union(setting, {"problem": "unread"})]}
}
