package chartguard.rules.wait["endless-job_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["endless-job"] as rule

pod := {
	"object": sample.hook("Job", "migrate", "pre-install"),
	"step": sample.install,
	"gate": sample.awaited,
	"restart_policy": "Never",
	"containers": [{"path": [], "name": "shell", "image": "shell", "script": "sleep infinity", "endless": true}],
}

test_an_endless_script_times_out if {
	some finding in rule.report with input as {"pods": [pod]}
	contains(finding.message, `container "shell"`)
}

test_quiet_if_nothing_waits if {
	other := object.union(pod, {"gate": {"awaited": "none"}})
	count(rule.report) == 0 with input as {"pods": [other]}
}
