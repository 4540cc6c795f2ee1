package chartguard.rules.service["shared-node-port_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.service["shared-node-port"] as rule

service(holders) := {
	"object": sample.ref("Service", "web"),
	"step": sample.install,
	"node_ports": [{"path": [], "port": 30080, "holders": holders}],
}

test_the_holder_is_named if {
	some finding in rule.report with input as {"services": [service([sample.ref("Service", "admin")])]}
	finding.severity == "error"
	contains(finding.message, `Service "admin" holds`)
}

test_quiet_for_a_free_port if {
	count(rule.report) == 0 with input as {"services": [service([])]}
}
