package chartguard.rules.render.chart_test

import data.chartguard.lib.sample
import data.chartguard.rules.render.chart as rule

fault := sample.fault("chart", "version is required")

test_a_chart_that_does_not_load_fails if {
	some finding in rule.report with input as {"faults": [fault]}
	finding.severity == "error"
	contains(finding.message, "version is required")
}

test_quiet_for_another_fault if {
	other := object.union(fault, {"kind": "schema"})
	count(rule.report) == 0 with input as {"faults": [other]}
}
