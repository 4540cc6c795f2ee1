package chartguard.rules.service["target-port_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.service["target-port"] as rule

service := {
	"object": sample.ref("Service", "web"),
	"ports": [{"path": [], "port": 80, "target_name": "api"}],
	"backends": [{"object": sample.ref("Deployment", "web"), "port_names": ["http"], "port_protocols": ["TCP"]}],
}

test_the_name_is_named if {
	some finding in rule.report with input as {"services": [service]}
	contains(finding.message, `a port named "api"`)
}

test_quiet_if_it_is_declared if {
	other := object.union(service, {"ports": [{"path": [], "port": 80, "target_name": "http", "protocol": "TCP"}]})
	count(rule.report) == 0 with input as {"services": [other]}
}
