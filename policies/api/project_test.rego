package chartguard.rules.api.project_test

import data.chartguard.lib.sample
import data.chartguard.rules.api.project as rule

test_the_project_is_named if {
	some finding in rule.report with input as {"violations": [sample.violation("project", "kind", "shop")]}
	contains(finding.message, `the project "shop"`)
}

test_quiet_for_another_reason if {
	count(rule.report) == 0 with input as {"violations": [sample.violation("quota", "kind", "shop")]}
}

test_a_forbidden_repository_is_named if {
	fault := object.union(sample.fault("forbidden-source", "https://example.com/ops"), {"subject": "shop", "names": ["web"]})
	some finding in rule.report with input as {"faults": [fault]}
	contains(finding.message, "https://example.com/ops")
}
