package chartguard.rules.wait["missing-object_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["missing-object"] as rule

need := object.union(sample.need, {"state": "absent", "own_name": true})

test_a_name_of_the_chart_is_reported if {
	some finding in rule.report with input as {"needs": [need]}
	contains(finding.message, `Secret "token", which the chart has not made`)
}

test_quiet_for_a_name_of_the_user if {
	other := object.union(need, {"own_name": false})
	count(rule.report) == 0 with input as {"needs": [other]}
}
