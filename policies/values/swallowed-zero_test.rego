package chartguard.rules.values["swallowed-zero_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.values["swallowed-zero"] as rule

setting := sample.setting("swallowed-zero", "history", "revisionHistoryLimit")

test_a_field_of_kubernetes_is_a_warning if {
	some finding in rule.report with input as {"settings": [setting]}
	finding.severity == "warning"
	contains(finding.message, `history is 0`)
}

test_another_field_is_a_note if {
	some finding in rule.report with input as {"settings": [object.union(setting, {"detail": ""})]}
	finding.severity == "note"
}
