package chartguard.rules.wait["on-delete_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["on-delete"] as rule

pod := object.union(sample.pod, {"object": sample.ref("DaemonSet", "agent"), "strategy": "OnDelete", "replaced": true})

test_changed_pods_are_awaited if {
	some finding in rule.report with input as {"pods": [pod]}
	contains(finding.message, `the pods of DaemonSet "agent"`)
}

test_quiet_if_they_stay_the_same if {
	count(rule.report) == 0 with input as {"pods": [object.union(pod, {"replaced": false})]}
}
