package chartguard.rules.rollout["leftover-field_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["leftover-field"] as rule

test_fires if {
	violation := object.union(sample.violation("leftover-field", "spec.a", "is invalid"), {"step": sample.upgrade})
	some finding in rule.report with input as {"violations": [violation]}
	finding.message == `the upgrade fails: Deployment "web" keeps spec.a from before, which now is invalid`
}

test_another_reason_is_quiet if {
	count(rule.report) == 0 with input as {"violations": [sample.violation("invalid-value", "spec", "is required")]}
}
