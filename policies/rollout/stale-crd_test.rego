package chartguard.rules.rollout["stale-crd_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["stale-crd"] as rule

fact := {"object": sample.hook("CustomResourceDefinition", "widgets.example.com", "crds"), "step": sample.upgrade, "change": "new", "watchers": [sample.ref("Deployment", "operator")]}

test_the_fault_is_named if {
	some finding in rule.report with input as {"stale_crds": [fact]}
	contains(finding.message, `lacks the new`)
}

test_it_can_be_a_note if {
	some finding in rule.report with input as {"stale_crds": [object.union(fact, {"watchers": []})]}
	finding.severity == "note"
}
