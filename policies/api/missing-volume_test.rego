package chartguard.rules.api["missing-volume_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["missing-volume"] as rule

violation := sample.violation("missing-volume", "volumeMounts[0].name", "names no volume")

test_a_mount_without_its_volume_fails if {
	some finding in rule.report with input as {"violations": [violation]}
	finding.severity == "error"
	contains(finding.message, "volumeMounts[0].name names no volume")
}

test_quiet_for_another_reason if {
	other := object.union(violation, {"reason": "wrong-type"})
	count(rule.report) == 0 with input as {"violations": [other]}
}
