package chartguard.rules.rollout["anti-affinity_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["anti-affinity"] as rule

rollout := object.union(sample.rollout, {"anti_affinity": [{"path": [], "per_revision": false}]})

test_no_spare_node_stalls if {
	some finding in rule.report with input as {"cluster": {"nodes": 1}, "rollouts": [rollout]}
	finding.severity == "error"
	contains(finding.message, "the upgrade stalls")
}

test_quiet_if_it_is_per_revision if {
	other := object.union(rollout, {"anti_affinity": [{"path": [], "per_revision": true}]})
	count(rule.report) == 0 with input as {"cluster": {"nodes": 1}, "rollouts": [other]}
}
