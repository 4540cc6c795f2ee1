package chartguard.rules.wait["failed-hook_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["failed-hook"] as rule

fact := {"object": sample.hook("Job", "migrate", "pre-upgrade"), "step": sample.upgrade}

test_the_fault_is_named if {
	some finding in rule.report with input as {"failed_hooks": [fact]}
	contains(finding.message, `every retry of the upgrade`)
}

test_it_can_be_a_note if {
	some finding in rule.report with input as {"failed_hooks": [object.union(fact, {"step": sample.install})]}
	finding.severity == "note"
}
