package chartguard.rules.wait["claim-in-use_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["claim-in-use"] as rule

claim := {
	"object": sample.hook("PersistentVolumeClaim", "data", "pre-upgrade"),
	"step": sample.upgrade,
	"in_use_by": [sample.ref("Deployment", "web")],
}

test_a_mounted_claim_does_not_go if {
	some finding in rule.report with input as {"claims": [claim]}
	finding.severity == "error"
	contains(finding.message, `while Deployment "web" has it mounted`)
}

test_quiet_if_no_pod_has_it if {
	count(rule.report) == 0 with input as {"claims": [object.union(claim, {"in_use_by": []})]}
}
