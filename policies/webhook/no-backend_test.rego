package chartguard.rules.webhook["no-backend_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.webhook["no-backend"] as rule

broken := object.union(sample.call, {"problem": "no-pods"})

test_a_service_without_pods_is_named if {
	some finding in rule.report with input as {"broken_calls": [broken]}
	contains(finding.message, `every write to widgets will fail: webhook "check.example.com" calls Service "hook", which has no pod`)
}

test_quiet_if_failures_are_ignored if {
	count(rule.report) == 0 with input as {"broken_calls": [object.union(broken, {"fails_closed": false})]}
}
