package chartguard.rules.rollout["changed-secret_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["changed-secret"] as rule

changed := {
	"object": sample.ref("Secret", "db"),
	"step": sample.upgrade,
	"path": [],
	"key": "root",
	"change": "random",
	"keepers": [{"object": sample.ref("StatefulSet", "db"), "name": "ROOT_PASSWORD"}],
}

test_the_keeper_is_named if {
	some finding in rule.report with input as {"changed_secrets": [changed]}
	contains(finding.message, `the volume of StatefulSet "db" keeps the first`)
}

test_quiet_without_a_volume if {
	count(rule.report) == 0 with input as {"changed_secrets": [object.union(changed, {"keepers": []})]}
}
