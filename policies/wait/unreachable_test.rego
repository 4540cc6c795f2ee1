package chartguard.rules.wait.unreachable_test

import data.chartguard.lib.sample
import data.chartguard.rules.wait.unreachable as rule

need := object.union(sample.need, {"kind": "Service", "name": "db", "state": "no-port", "detail": "5432"})

test_the_port_is_named if {
	some finding in rule.report with input as {"needs": [need]}
	contains(finding.message, `Service "db", which has no port 5432`)
}

test_quiet_for_another_state if {
	count(rule.report) == 0 with input as {"needs": [object.union(need, {"state": "late"})]}
}
