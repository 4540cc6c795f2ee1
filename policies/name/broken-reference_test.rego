package chartguard.rules.name["broken-reference_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.name["broken-reference"] as rule

reference := {
	"object": sample.ref("Deployment", "web"),
	"path": [],
	"kind": "ConfigMap",
	"name": "other",
	"cause": "redirected",
	"former": sample.ref("ConfigMap", "settings"),
	"still_declared": true,
	"similar": false,
}

test_leaving_a_declared_object_behind_is_a_warning if {
	some finding in rule.report with input as {"broken_references": [reference]}
	finding.severity == "warning"
}

test_giving_up_the_object_too_is_a_note if {
	some finding in rule.report with input as {"broken_references": [object.union(reference, {"still_declared": false})]}
	finding.severity == "note"
}

test_another_secret_is_a_note if {
	some finding in rule.report with input as {"broken_references": [object.union(reference, {"kind": "Secret"})]}
	finding.severity == "note"
}

test_a_misspelt_secret_is_a_warning if {
	some finding in rule.report with input as {"broken_references": [object.union(reference, {"kind": "Secret", "similar": true})]}
	finding.severity == "warning"
}
