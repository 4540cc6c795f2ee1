package chartguard.rules.rollout["immutable-field_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["immutable-field"] as rule

change := {
	"object": sample.ref("Deployment", "web"),
	"step": sample.upgrade,
	"path": [],
	"immutable": "spec.selector",
	"field": "spec.selector.matchLabels",
	"expires": false,
}

test_a_declared_change_fails if {
	some finding in rule.report with input as {"changes": [change]}
	finding.severity == "error"
	contains(finding.message, "spec.selector is immutable")
}

test_a_job_that_expires_only_warns if {
	expiring := object.union(change, {"expires": true})
	findings := rule.report with input as {"changes": [expiring]}
	{finding.severity | some finding in findings} == {"warning"}
}

test_quiet_without_a_change if {
	count(rule.report) == 0 with input as {"changes": [], "rollouts": [sample.rollout]}
}
