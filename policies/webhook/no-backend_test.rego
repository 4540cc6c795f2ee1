package chartguard.rules.webhook["no-backend_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.webhook["no-backend"] as rule

webhook := {
	"object": sample.ref("ValidatingWebhookConfiguration", "guard"),
	"path": [],
	"name": "check",
	"service": "guard",
	"fails_closed": true,
	"resources": ["pods"],
	"backend": "no-pods",
}

test_a_service_without_pods_is_named if {
	some finding in rule.report with input as {"webhooks": [webhook]}
	contains(finding.message, "has no pod behind it")
}

test_quiet_if_the_webhook_may_fail if {
	other := object.union(webhook, {"fails_closed": false})
	count(rule.report) == 0 with input as {"webhooks": [other]}
}
