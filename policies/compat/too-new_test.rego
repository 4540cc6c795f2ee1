package chartguard.rules.compat["too-new_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.compat["too-new"] as rule

fault := object.union(sample.fault("too-new", "function not defined"), {"releases": "4.0.0 and later"})

test_the_releases_that_parse_it_are_named if {
	some finding in rule.report with input as {"faults": [fault]}
	finding.severity == "error"
	contains(finding.message, "only with Helm 4.0.0 and later")
}

test_quiet_for_another_fault if {
	other := object.union(fault, {"kind": "syntax"})
	count(rule.report) == 0 with input as {"faults": [other]}
}
