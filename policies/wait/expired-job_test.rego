package chartguard.rules.wait["expired-job_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["expired-job"] as rule

pod := object.union(sample.pod, {"expires_after": 0, "awaits_others": true})

test_a_short_ttl_is_named if {
	some finding in rule.report with input as {"pods": [pod]}
	contains(finding.message, `Job "task" is deleted 0 seconds after`)
}

test_quiet_for_a_long_one if {
	count(rule.report) == 0 with input as {"pods": [object.union(pod, {"expires_after": 600})]}
}
