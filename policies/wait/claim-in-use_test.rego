package chartguard.rules.wait["claim-in-use_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["claim-in-use"] as rule

deletion := object.union(sample.deletion, {"cause": "before-hook-creation", "awaited": true, "holders": [sample.ref("Deployment", "web")]})

test_a_mounted_claim_does_not_go if {
	some finding in rule.report with input as {"deletions": [deletion]}
	contains(finding.message, `while Deployment "web" has it mounted`)
}

test_quiet_if_no_pod_has_it if {
	count(rule.report) == 0 with input as {"deletions": [object.union(deletion, {"holders": []})]}
}
