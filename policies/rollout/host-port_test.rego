package chartguard.rules.rollout["host-port_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["host-port"] as rule

rollout := object.union(sample.rollout, {"held_ports": [{"path": [], "port": 80}]})

test_no_spare_node_stalls if {
	some finding in rule.report with input as {"cluster": {"nodes": 1}, "rollouts": [rollout]}
	finding.severity == "error"
	contains(finding.message, "holds host port 80")
}

test_quiet_with_a_spare_node if {
	count(rule.report) == 0 with input as {"cluster": {"nodes": 2}, "rollouts": [rollout]}
}
