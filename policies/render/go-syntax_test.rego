package chartguard.rules.render["go-syntax_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.render["go-syntax"] as rule

setting := object.union(sample.setting("go-syntax", "hosts", "a list"), {"documented": true})

test_the_form_and_the_key_are_named if {
	some finding in rule.report with input as {"settings": [setting]}
	finding.severity == "warning"
	contains(finding.message, `a list is printed in Go's own syntax, from hosts`)
}

test_a_blank_default_is_a_note if {
	some finding in rule.report with input as {"settings": [object.union(setting, {"detail": "nil"})]}
	finding.severity == "note"
}
