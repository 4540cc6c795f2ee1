package chartguard.rules.webhook["not-ready_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.webhook["not-ready"] as rule

admission := {
	"object": sample.ref("Widget", "web"),
	"step": sample.install,
	"configuration": sample.ref("ValidatingWebhookConfiguration", "guard"),
	"webhook": "check",
	"service": "guard",
	"server": sample.ref("Deployment", "guard"),
	"fails_closed": true,
	"state": "starting",
}

test_an_object_of_the_same_release_fails if {
	some finding in rule.report with input as {"admissions": [admission]}
	finding.severity == "error"
	contains(finding.message, `before Deployment "guard" is ready`)
}

test_quiet_if_the_webhook_may_fail if {
	other := object.union(admission, {"fails_closed": false})
	count(rule.report) == 0 with input as {"admissions": [other]}
}
