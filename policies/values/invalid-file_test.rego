package chartguard.rules.values["invalid-file_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.values["invalid-file"] as rule

fault := sample.fault("values", "a tab is no indentation")

test_an_unreadable_file_fails if {
	some finding in rule.report with input as {"faults": [fault]}
	finding.severity == "error"
	contains(finding.message, "a tab is no indentation")
}

test_quiet_for_another_fault if {
	other := object.union(fault, {"kind": "yaml"})
	count(rule.report) == 0 with input as {"faults": [other]}
}
