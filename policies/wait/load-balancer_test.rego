package chartguard.rules.wait["load-balancer_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["load-balancer"] as rule

service := {
	"object": sample.ref("Service", "web"),
	"step": sample.install,
	"type": "LoadBalancer",
	"awaits_address": true,
	"backends": [],
}

test_no_load_balancer_times_out if {
	some finding in rule.report with input as {"cluster": {"load_balancer": "absent"}, "services": [service]}
	finding.severity == "error"
	contains(finding.message, "--wait times out")
}

test_quiet_if_nothing_suggests_bare_metal if {
	count(rule.report) == 0 with input as {"cluster": {"load_balancer": "unknown"}, "services": [service]}
}
