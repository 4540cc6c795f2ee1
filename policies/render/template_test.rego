package chartguard.rules.render.template_test

import data.chartguard.lib.sample
import data.chartguard.rules.render.template as rule

fault := object.union(sample.fault("execution", "nil pointer"), {"expression": ".Values.tls.name"})

test_the_expression_is_named if {
	some finding in rule.report with input as {"faults": [fault]}
	finding.severity == "error"
	contains(finding.message, "fails at <.Values.tls.name>")
}

test_quiet_for_another_fault if {
	other := object.union(fault, {"kind": "required"})
	count(rule.report) == 0 with input as {"faults": [other]}
}
