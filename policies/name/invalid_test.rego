package chartguard.rules.name.invalid_test

import data.chartguard.lib.sample
import data.chartguard.rules.name.invalid as rule

violation := object.union(sample.violation("invalid-name", "metadata.name", "begins with a digit"), {"until_minor": 36})

test_a_restriction_in_force_fails if {
	some finding in rule.report with input as {"cluster": {"kube_minor": 35}, "violations": [violation]}
	finding.severity == "error"
	contains(finding.message, "metadata.name begins with a digit")
}

test_quiet_once_it_is_lifted if {
	count(rule.report) == 0 with input as {"cluster": {"kube_minor": 36}, "violations": [violation]}
}
