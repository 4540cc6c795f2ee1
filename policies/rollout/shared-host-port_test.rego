package chartguard.rules.rollout["shared-host-port_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["shared-host-port"] as rule

clash := {
	"object": sample.ref("DaemonSet", "logs"),
	"other": sample.ref("Deployment", "web"),
	"step": sample.install,
	"port": {"path": [], "port": 80, "protocol": "TCP"},
	"nodes": "same",
}

test_a_daemon_set_leaves_no_node if {
	some finding in rule.report with input as {"port_clashes": [clash]}
	finding.severity == "error"
	contains(finding.message, "host port 80/TCP")
}

test_quiet_on_separate_nodes if {
	other := object.union(clash, {"nodes": "disjoint"})
	count(rule.report) == 0 with input as {"port_clashes": [other]}
}
