package chartguard.rules.service["policy-port_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.service["policy-port"] as rule

allowing(port) := [
	sample.item("Service", "web", {"spec": {"selector": {"app": "web"}, "ports": [{"port": 80, "targetPort": 8080}]}}),
	sample.item("NetworkPolicy", "web", {"spec": {"podSelector": {"matchLabels": {"app": "web"}}, "ingress": [{"ports": [{"port": port}]}]}}),
]

test_the_fault_is_named if {
	some finding in rule.report with input as {"objects": allowing(80)}
	contains(finding.message, `port 8080`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"objects": allowing(8080)}
}
