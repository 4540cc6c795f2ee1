package chartguard.rules.service["inert-annotation_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.service["inert-annotation"] as rule

service := {
	"object": sample.ref("Service", "web"),
	"type": "NodePort",
	"annotations": {"metallb.io/address-pool": "public"},
	"balancers": [],
}

test_the_annotation_is_named if {
	some finding in rule.report with input as {"services": [service]}
	contains(finding.message, "metallb.io/address-pool")
}

test_quiet_on_a_load_balancer if {
	other := object.union(service, {"type": "LoadBalancer"})
	count(rule.report) == 0 with input as {"services": [other]}
}
