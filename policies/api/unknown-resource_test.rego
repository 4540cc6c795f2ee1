package chartguard.rules.api["unknown-resource_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["unknown-resource"] as rule

role(resource) := sample.item("Role", "reader", {"rules": [{"apiGroups": [""], "resources": [resource]}]})

test_the_fault_is_named if {
	some finding in rule.report with input as {"objects": [role("ConfigMap")]}
	contains(finding.message, `is called configmaps`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"objects": [role("configmaps")]}
}
