package chartguard.rules.values["misspelt-read_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.values["misspelt-read"] as rule

setting := object.union(sample.setting("misspelt-read", "color", ""), {"meant": "colour", "reached": true})

test_both_keys_are_named if {
	some finding in rule.report with input as {"settings": [setting]}
	finding.severity == "warning"
	contains(finding.message, `reads color, but the key in values.yaml is colour`)
}

test_a_line_that_did_not_run_is_a_note if {
	some finding in rule.report with input as {"settings": [object.union(setting, {"reached": false})]}
	finding.severity == "note"
}
