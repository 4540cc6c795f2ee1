package chartguard.rules.wait["suspended-job_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["suspended-job"] as rule

pod := object.union(sample.pod, {"suspended": true})

test_helm_4_waits_for_it if {
	some finding in rule.report with input as {"pods": [pod]}
	contains(finding.message, `--wait times out: Job "task" is suspended`)
}

test_quiet_on_helm_3 if {
	count(rule.report) == 0 with input as {"pods": [object.union(pod, {"step": sample.install})]}
}
