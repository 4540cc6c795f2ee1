package chartguard.rules.api["not-served_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["not-served"] as rule

unserved := {
	"object": sample.ref("CronJob", "web"),
	"step": sample.install,
	"api_version": "batch/v1beta1",
	"reason": "removed",
	"minor": 25,
	"instead": "batch/v1",
}

test_a_removed_api_fails if {
	some finding in rule.report with input as {"cluster": {"kube_minor": 34}, "unserved": [unserved]}
	finding.severity == "error"
	contains(finding.message, "Kubernetes 1.25 removed")
}

test_quiet_for_a_custom_resource if {
	other := object.union(unserved, {"reason": "no-crd"})
	count(rule.report) == 0 with input as {"cluster": {"kube_minor": 34}, "unserved": [other]}
}
