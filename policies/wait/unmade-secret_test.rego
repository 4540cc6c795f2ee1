package chartguard.rules.wait["unmade-secret_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["unmade-secret"] as rule

need := {
	"object": sample.ref("Deployment", "web"),
	"path": [],
	"kind": "Secret",
	"name": "logni",
	"detail": "login",
	"state": "unmade",
	"provider": [sample.ref("ExternalSecret", "login")],
}

test_the_earlier_name_is_offered if {
	some finding in rule.report with input as {"needs": [need]}
	contains(finding.fix, `Name "login" again`)
}

test_a_deleted_maker_is_named if {
	some finding in rule.report with input as {"needs": [object.union(need, {"name": "login"})]}
	contains(finding.message, `ExternalSecret "login" made before`)
}
