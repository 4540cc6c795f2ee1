package chartguard.rules.service["node-port-range_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.service["node-port-range"] as rule

service(port) := sample.item("Service", "web", {"spec": {"type": "NodePort", "ports": [{"nodePort": port}]}})

test_the_fault_is_named if {
	some finding in rule.report with input as {"objects": [service(32768)]}
	contains(finding.message, `nodePort 32768`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"objects": [service(30000), service(32767), service(0)]}
}
