package chartguard.rules.wait["own-service_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["own-service"] as rule

need := object.union(sample.need, {"state": "itself", "kind": "Service", "name": "web"})

test_a_wait_for_the_own_service_is_reported if {
	some verdict in rule.report with input as {"needs": [need]}
	contains(verdict.message, `for Service "web", which selects only its own pods`)
}

test_quiet_for_a_service_that_comes_late if {
	other := object.union(need, {"state": "late"})
	count(rule.report) == 0 with input as {"needs": [other]}
}
