package chartguard.rules.webhook.uninstall_test

import data.chartguard.lib.sample
import data.chartguard.rules.webhook.uninstall as rule

admission := {
	"object": sample.ref("ConfigMap", "settings"),
	"configuration": sample.ref("ValidatingWebhookConfiguration", "check"),
	"webhook": "check.example.com",
	"service": "hook",
	"state": "uninstalled",
	"fails_closed": true,
	"conditional": false,
}

test_the_deleted_object_is_named if {
	some finding in rule.report with input as {"admissions": [admission]}
	contains(finding.message, `is called for ConfigMap "settings" after Service "hook"`)
}

test_quiet_if_failures_are_ignored if {
	count(rule.report) == 0 with input as {"admissions": [object.union(admission, {"fails_closed": false})]}
}
