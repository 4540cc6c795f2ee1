package chartguard.rules.wait.circular_test

import data.chartguard.lib.sample
import data.chartguard.rules.wait.circular as rule

need := object.union(sample.need, {"state": "circular", "kind": "Service", "name": "web", "provider": [sample.need.object]})

test_a_wait_for_the_own_service_is_reported if {
	some finding in rule.report with input as {"needs": [need]}
	contains(finding.message, `for Service "web", which selects only its own pods`)
}

test_a_circle_is_told_step_by_step if {
	mutual := object.union(need, {"provider": [sample.ref("Job", "seed"), need.object]})
	some finding in rule.report with input as {"needs": [mutual]}
	finding.steps == [`Deployment "web" waits for Job "seed"`, `Job "seed" waits for Deployment "web"`]
}

test_quiet_for_a_service_that_comes_late if {
	other := object.union(need, {"state": "late"})
	count(rule.report) == 0 with input as {"needs": [other]}
}
