package chartguard.rules.service["job-pods_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.service["job-pods"] as rule

with_target(port) := [
	sample.item("Service", "web", {"spec": {"selector": {"app": "web"}, "ports": [{"targetPort": port}]}}),
	sample.workload("Deployment", {}), sample.workload("Job", {}),
]

test_the_fault_is_named if {
	some finding in rule.report with input as {"objects": with_target(80)}
	contains(finding.message, `Job "web"`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"objects": with_target("http")}
}
