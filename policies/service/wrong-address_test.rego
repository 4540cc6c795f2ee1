package chartguard.rules.service["wrong-address_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.service["wrong-address"] as rule

objects(address) := {"objects": [
	sample.item("Service", "api", {"spec": {"ports": [{"port": 80}]}}),
	sample.workload("Deployment", {"containers": [{"env": [{"name": "API", "value": address}]}]}),
]}

test_the_port_is_named if {
	some finding in rule.report with input as objects("http://api.default.svc:8080/v1")
	contains(finding.message, "8080")
}

test_quiet_for_another_namespace if {
	count(rule.report) == 0 with input as objects("http://api.other.svc:8080")
}
