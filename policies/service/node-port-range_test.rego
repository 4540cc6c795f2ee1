package chartguard.rules.service["node-port-range_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.service["node-port-range"] as rule

service(port) := {"object": sample.ref("Service", "web"), "step": sample.install, "node_ports": [{"path": [], "port": port}]}

test_a_port_above_the_range_is_named if {
	some finding in rule.report with input as {"services": [service(32768)]}
	contains(finding.message, "nodePort 32768")
}

test_quiet_at_both_ends if {
	count(rule.report) == 0 with input as {"services": [service(30000), service(32767)]}
}
