package chartguard.rules.render["invalid-yaml_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.render["invalid-yaml"] as rule

fault := sample.fault("yaml", "a key was expected")

test_broken_yaml_fails if {
	some finding in rule.report with input as {"faults": [fault]}
	finding.severity == "error"
	contains(finding.message, "a key was expected")
}

test_quiet_for_another_fault if {
	other := object.union(fault, {"kind": "values"})
	count(rule.report) == 0 with input as {"faults": [other]}
}
