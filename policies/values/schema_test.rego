package chartguard.rules.values.schema_test

import data.chartguard.lib.sample
import data.chartguard.rules.values.schema as rule

fault := sample.fault("schema", "port must be a number")

test_a_breach_fails if {
	some finding in rule.report with input as {"faults": [fault]}
	finding.severity == "error"
	contains(finding.message, "port must be a number")
}

test_quiet_for_another_fault if {
	other := object.union(fault, {"kind": "bad-schema"})
	count(rule.report) == 0 with input as {"faults": [other]}
}
