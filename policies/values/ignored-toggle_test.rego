package chartguard.rules.values["ignored-toggle_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.values["ignored-toggle"] as rule

setting := sample.setting("ignored-toggle", "cache.enabled", "cache")

test_a_toggle_that_is_switched_off_is_a_warning if {
	some finding in rule.report with input as {"settings": [setting]}
	finding.severity == "warning"
	contains(finding.message, `tests the map cache`)
}

test_a_toggle_that_nobody_switches_is_a_note if {
	some finding in rule.report with input as {"settings": [object.union(setting, {"by_user": false})]}
	finding.severity == "note"
}
