package chartguard.rules.service["other-port_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.service["other-port"] as rule

targeting(port) := [
	sample.item("Service", "web", {"spec": {"selector": {"app": "web"}, "ports": [{"port": port}]}}),
	sample.workload("Deployment", {"containers": [{"ports": [{"containerPort": 3000}], "readinessProbe": {"tcpSocket": {"port": 3000}}}]}),
]

test_the_fault_is_named if {
	some finding in rule.report with input as {"objects": targeting(81)}
	contains(finding.message, `listen on 3000`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"objects": targeting(3000)}
}
