package chartguard.rules.values["unused-default_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.values["unused-default"] as rule

setting := object.union(sample.setting("unread", "font", "size"), {"by_user": false})

test_all_keys_are_named if {
	some finding in rule.report with input as {"settings": [setting]}
	contains(finding.message, "reads font, nor size")
}

test_quiet_for_a_key_of_the_user if {
	other := object.union(setting, {"by_user": true})
	count(rule.report) == 0 with input as {"settings": [other]}
}

test_a_key_of_the_readme_is_mended_there if {
	documented := object.union(setting, {"place": {"file": "chart/README.md"}})
	some finding in rule.report with input as {"settings": [documented]}
	contains(finding.fix, "in the README")
}
