package chartguard.rules.webhook.certificate_test

import data.chartguard.lib.sample
import data.chartguard.rules.webhook.certificate as rule

broken := object.union(sample.call, {"problem": "wrong-name", "by": [sample.ref("Secret", "tls")]})

test_the_host_is_named if {
	some finding in rule.report with input as {"broken_calls": [broken]}
	contains(finding.message, `not for hook.default.svc`)
}

test_quiet_for_another_problem if {
	count(rule.report) == 0 with input as {"broken_calls": [object.union(broken, {"problem": "no-pods"})]}
}
