package chartguard.rules.wait["missing-key_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["missing-key"] as rule

need := object.union(sample.need, {"state": "no-key", "key": "password"})

test_the_key_is_named if {
	some finding in rule.report with input as {"needs": [need]}
	finding.severity == "error"
	contains(finding.message, `needs the key "password"`)
}

test_quiet_if_another_may_add_it if {
	other := object.union(need, {"delegated": true})
	count(rule.report) == 0 with input as {"needs": [other]}
}
