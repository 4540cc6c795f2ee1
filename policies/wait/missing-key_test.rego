package chartguard.rules.wait["missing-key_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["missing-key"] as rule

need := object.union(sample.need, {"state": "no-key", "key": "password"})

test_the_key_is_named if {
	some verdict in rule.report with input as {"needs": [need]}
	verdict.severity == "error"
	contains(verdict.message, `needs the key "password"`)
}

test_quiet_if_another_may_add_it if {
	other := object.union(need, {"delegated": true})
	count(rule.report) == 0 with input as {"needs": [other]}
}
