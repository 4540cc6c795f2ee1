package chartguard.rules.wait["hook-order_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["hook-order"] as rule

need := object.union(sample.need, {
	"object": sample.hook("Job", "migrate", "pre-install"),
	"state": "late",
	"provider": [sample.ref("Secret", "token")],
})

test_a_regular_object_is_too_late if {
	some finding in rule.report with input as {"needs": [need]}
	finding.severity == "error"
	contains(finding.message, "is applied after the hooks")
}

test_quiet_for_a_regular_workload if {
	other := object.union(need, {"object": sample.ref("Deployment", "web")})
	count(rule.report) == 0 with input as {"needs": [other]}
}
