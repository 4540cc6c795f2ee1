package chartguard.rules.webhook["own-pods_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.webhook["own-pods"] as rule

webhook := {
	"object": sample.ref("ValidatingWebhookConfiguration", "guard"),
	"path": [],
	"name": "check",
	"service": "guard",
	"fails_closed": true,
	"resources": ["pods"],
	"servers": [{
		"object": sample.ref("Deployment", "guard"),
		"intercepted": true,
		"after_webhook": true,
	}],
}

test_a_webhook_that_comes_first_fails if {
	some finding in rule.report with input as {"webhooks": [webhook]}
	finding.severity == "error"
	contains(finding.message, `intercepts the pods of Deployment "guard"`)
}

test_quiet_if_its_pods_are_left_out if {
	other := object.union(webhook, {
		"servers": [{
			"object": sample.ref("Deployment", "guard"),
			"intercepted": false,
			"after_webhook": true,
		}],
	})
	count(rule.report) == 0 with input as {"webhooks": [other]}
}
