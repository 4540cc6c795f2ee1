package chartguard.rules.wait["finished-pod_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["finished-pod"] as rule

pod := {
	"object": sample.ref("Pod", "check"),
	"step": sample.install,
	"restart_policy": "Never",
}

test_the_legacy_wait_times_out if {
	some finding in rule.report with input as {"pods": [pod]}
	contains(finding.message, `Pod "check" has ended`)
}

test_quiet_under_the_watcher if {
	other := object.union(pod, {"step": {"wait": "watcher"}})
	count(rule.report) == 0 with input as {"pods": [other]}
}
