package chartguard.rules.rollout["broad-anti-affinity_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["broad-anti-affinity"] as rule

repulsion := {
	"object": sample.ref("Deployment", "worker"),
	"owner": sample.ref("Deployment", "web"),
	"others": [sample.ref("Deployment", "web")],
	"step": sample.install,
	"path": [],
	"nodes": 3,
	"cornered": false,
}

test_too_few_nodes_for_all if {
	some finding in rule.report with input as {"repulsions": [repulsion], "cluster": {"nodes": 2}}
	contains(finding.message, "need 3 nodes and have 2")
}

test_quiet_on_an_unknown_cluster if {
	count(rule.report) == 0 with input as {"repulsions": [repulsion], "cluster": {"nodes": 0}}
}
