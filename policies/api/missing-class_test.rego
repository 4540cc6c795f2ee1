package chartguard.rules.api["missing-class_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["missing-class"] as rule

test_fires if {
	violation := object.union(sample.violation("missing-class", "spec", "why"), {"tolerated": true})
	some finding in rule.report with input as {"violations": [violation]}
	finding.message == `--wait times out: the API server refuses the pods of Deployment "web": why`
}

test_another_reason_is_quiet if {
	count(rule.report) == 0 with input as {"violations": [sample.violation("invalid-value", "spec", "is required")]}
}
