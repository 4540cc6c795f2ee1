package chartguard.rules.compat["field-conflict_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.compat["field-conflict"] as rule

conflict := {
	"object": sample.ref("Deployment", "web"),
	"step": sample.upgrade,
	"path": ["spec", "replicas"],
	"field": "spec.replicas",
	"manager": "autoscaler",
	"by": [sample.ref("HorizontalPodAutoscaler", "web")],
	"certain": true,
}

test_a_certain_conflict_is_an_error if {
	some finding in rule.report with input as {"conflicts": [conflict]}
	finding.severity == "error"
	contains(finding.message, `spec.replicas, which HorizontalPodAutoscaler "web" changes`)
}

test_a_possible_one_is_not if {
	severities := {finding.severity | some finding in rule.report} with input as {"conflicts": [object.union(conflict, {"certain": false})]}
	severities == {"warning"}
}
