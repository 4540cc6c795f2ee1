package chartguard.rules.api.quota_test

import data.chartguard.lib.sample
import data.chartguard.rules.api.quota as rule

test_fires if {
	violation := object.union(sample.violation("quota", "spec", "why"), {"tolerated": true, "by": [sample.ref("ResourceQuota", "cap")]})
	some finding in rule.report with input as {"violations": [violation]}
	finding.message == `--wait times out: ResourceQuota "cap" refuses the pods of Deployment "web": why`
}

test_another_reason_is_quiet if {
	count(rule.report) == 0 with input as {"violations": [sample.violation("invalid-value", "spec", "is required")]}
}
