package chartguard.rules.name["unused-account_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.name["unused-account"] as rule

bound := [sample.item("ServiceAccount", "web", {}), sample.item("RoleBinding", "web", {"subjects": [{"kind": "ServiceAccount", "name": "web"}]})]

test_the_fault_is_named if {
	some finding in rule.report with input as {"objects": array.concat(bound, [sample.workload("Deployment", {})])}
	contains(finding.message, `account "default"`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"objects": array.concat(bound, [sample.workload("Deployment", {"serviceAccountName": "web"})])}
}
