package chartguard.rules.values.refused_test

import data.chartguard.lib.sample
import data.chartguard.rules.values.refused as rule

fault := sample.fault("required", "set mail.host")

test_the_message_of_the_chart_is_passed_on if {
	some finding in rule.report with input as {"faults": [fault]}
	finding.severity == "error"
	contains(finding.message, "set mail.host")
}

test_quiet_for_another_fault if {
	other := object.union(fault, {"kind": "execution"})
	count(rule.report) == 0 with input as {"faults": [other]}
}
