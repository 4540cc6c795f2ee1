package chartguard.rules.rollout["exclusive-claim_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["exclusive-claim"] as rule

rollout := object.union(sample.rollout, {
	"claims": [{
		"claim": sample.ref("PersistentVolumeClaim", "data"),
		"path": [],
		"mode": "ReadWriteOncePod",
	}],
})

test_a_spare_node_does_not_help if {
	some finding in rule.report with input as {"cluster": {"nodes": 5}, "rollouts": [rollout]}
	finding.severity == "error"
	contains(finding.message, `ReadWriteOncePod claim "data"`)
}

test_quiet_if_the_old_pod_goes_first if {
	other := object.union(rollout, {"surges": false})
	count(rule.report) == 0 with input as {"cluster": {"nodes": 5}, "rollouts": [other]}
}

test_a_known_number_of_nodes_is_not_asked_for if {
	other := object.union(rollout, {"claims": [object.union(rollout.claims[0], {"mode": "ReadWriteOnce"})]})
	some finding in rule.report with input as {"cluster": {"nodes": 3}, "rollouts": [other]}
	finding.assumes == ["a volume that attaches to one node at a time"]
}
