package chartguard.rules.api["unknown-kind_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["unknown-kind"] as rule

unserved := {
	"object": sample.ref("Widgit", "web"),
	"step": sample.install,
	"api_version": "example.com/v1",
	"reason": "no-crd",
	"meant": "",
	"unapplied": false,
}

test_a_slip_gets_the_kind_that_was_meant if {
	some finding in rule.report with input as {"unserved": [object.union(unserved, {"meant": "Widget"})]}
	finding.fix == "Write `kind: Widget`."
}

test_a_crd_that_the_chart_leaves_out_is_a_note if {
	some finding in rule.report with input as {"unserved": [object.union(unserved, {"unapplied": true})]}
	finding.severity == "note"
}

test_quiet_for_the_kind_of_some_operator if {
	count(rule.report) == 0 with input as {"unserved": [unserved]}
}
