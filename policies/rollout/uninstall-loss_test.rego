package chartguard.rules.rollout["uninstall-loss_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["uninstall-loss"] as rule

fact := sample.item("Namespace", "apps", {"metadata": {"name": "apps"}})

test_the_fault_is_named if {
	some finding in rule.report with input as {"objects": [fact]}
	contains(finding.message, `an uninstall deletes Namespace "apps"`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"objects": [object.union(fact, {"body": {"metadata": {"annotations": {"helm.sh/resource-policy": "keep"}}}})]}
}
