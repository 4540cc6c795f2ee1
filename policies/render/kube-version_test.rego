package chartguard.rules.render["kube-version_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.render["kube-version"] as rule

fault := sample.fault("kube-version", "the chart wants another Kubernetes")

test_an_unsupported_cluster_fails if {
	some finding in rule.report with input as {"faults": [fault]}
	finding.severity == "error"
	contains(finding.message, "the chart wants another Kubernetes")
}

test_quiet_for_another_fault if {
	other := object.union(fault, {"kind": "chart"})
	count(rule.report) == 0 with input as {"faults": [other]}
}
