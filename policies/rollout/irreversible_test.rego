package chartguard.rules.rollout.irreversible_test

import data.chartguard.lib.sample
import data.chartguard.rules.rollout.irreversible as rule

fact := {"object": sample.ref("PersistentVolumeClaim", "data"), "step": sample.upgrade, "path": [], "immutable": "spec.resources", "field": "spec.resources"}

test_the_fault_is_named if {
	some finding in rule.report with input as {"irreversible": [fact]}
	contains(finding.message, `cannot be rolled back`)
}

test_it_can_be_a_warning if {
	some finding in rule.report with input as {"irreversible": [object.union(fact, {"step": {"rolls_back": true}})]}
	finding.severity == "warning"
}
