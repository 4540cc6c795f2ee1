package chartguard.rules.name["dangling-reference_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.name["dangling-reference"] as rule

reference := {
	"object": sample.ref("ServiceMonitor", "web"),
	"path": ["spec", "endpoints", "0", "port"],
	"kind": "Service",
	"name": "",
	"state": "no-port",
	"nearest": [sample.ref("Service", "web")],
	"label": "",
	"port": "metrics",
	"ports": ["http", "admin"],
}

test_the_ports_are_listed if {
	some finding in rule.report with input as {"dangling": [reference]}
	contains(finding.message, "has no port metrics")
	finding.fix == "Use one of its ports: http, admin."
}

test_the_label_is_named if {
	other := object.union(reference, {"state": "no-match", "label": "tier", "ports": []})
	some finding in rule.report with input as {"dangling": [other]}
	contains(finding.message, `differs in the label "tier"`)
}

test_a_target_of_the_same_name_is_not_left_to_the_user if {
	other := object.union(reference, {"state": "absent", "name": "web", "ports": []})
	some finding in rule.report with input as {"dangling": [other]}
	not finding.declared_only
}
