package chartguard.rules.wait["probe-host_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["probe-host"] as rule

probed(host) := sample.workload("Deployment", {"containers": [{"name": "web", "readinessProbe": {"httpGet": {"host": host}}}]})

test_the_fault_is_named if {
	some finding in rule.report with input as {"objects": [probed("127.0.0.1")]}
	contains(finding.message, `never get ready`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"objects": [probed("localhost.example")]}
}
