package chartguard.rules.render["template-in-crds_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.render["template-in-crds"] as rule

test_fires if {
	violation := object.union(sample.violation("template-action", "spec", "holds a template action"), {"tolerated": true})
	some finding in rule.report with input as {"violations": [violation]}
	finding.message == `in Deployment "web", spec holds a template action, which Helm does not run in crds/`
}

test_another_reason_is_quiet if {
	count(rule.report) == 0 with input as {"violations": [sample.violation("invalid-value", "spec", "is required")]}
}
