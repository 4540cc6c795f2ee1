package chartguard.rules.wait.finalizer_test

import data.chartguard.lib.sample
import data.chartguard.rules.wait.finalizer as rule

fact := {"object": sample.ref("Widget", "main"), "controller": sample.ref("Deployment", "operator"), "stated": true}

test_the_fault_is_named if {
	some finding in rule.report with input as {"finalized": [fact]}
	contains(finding.message, `Widget "main" stays Terminating`)
}

test_it_can_be_a_note if {
	some finding in rule.report with input as {"finalized": [object.union(fact, {"stated": false})]}
	finding.severity == "note"
}
