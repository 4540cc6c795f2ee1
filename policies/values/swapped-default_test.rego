package chartguard.rules.values["swapped-default_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.values["swapped-default"] as rule

setting := sample.setting("swapped-default", "name", "name")

test_a_given_key_is_a_warning if {
	some finding in rule.report with input as {"settings": [setting]}
	finding.severity == "warning"
	contains(finding.message, `name is never used here`)
}

test_a_key_that_nobody_gives_is_a_note if {
	some finding in rule.report with input as {"settings": [object.union(setting, {"by_user": false})]}
	finding.severity == "note"
}
