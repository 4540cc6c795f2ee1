package chartguard.rules.wait["broken-script_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["broken-script"] as rule

test_the_variable_is_named if {
	slip := {"object": sample.ref("Job", "task"), "path": [], "kind": "unset", "variable": "file", "line": 2}
	some finding in rule.report with input as {"script_slips": [slip]}
	contains(finding.message, "$file")
}

test_quiet_without_a_slip if {
	count(rule.report) == 0 with input as {"script_slips": []}
}
