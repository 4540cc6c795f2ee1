package chartguard.rules.rollout["too-many-pods_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["too-many-pods"] as rule

rollout := object.union(sample.rollout, {"replicas": 3, "host_ports": [{"path": [], "port": 80}]})

test_the_surplus_is_counted if {
	some finding in rule.report with input as {"cluster": {"nodes": 2}, "rollouts": [rollout]}
	contains(finding.message, "3 replicas, and only 2 can run")
}

test_quiet_with_a_node_for_each if {
	count(rule.report) == 0 with input as {"cluster": {"nodes": 3}, "rollouts": [rollout]}
}
