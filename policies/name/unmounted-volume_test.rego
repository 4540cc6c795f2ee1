package chartguard.rules.name["unmounted-volume_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.name["unmounted-volume"] as rule

with_mounts(mounts) := sample.workload("Deployment", {"volumes": [{"name": "tls", "secret": {}}], "containers": [{"volumeMounts": mounts}]})

test_the_fault_is_named if {
	some finding in rule.report with input as {"objects": [with_mounts([])]}
	contains(finding.message, `"tls"`)
}

test_quiet_without_it if {
	count(rule.report) == 0 with input as {"objects": [with_mounts([{"name": "tls"}])]}
}
