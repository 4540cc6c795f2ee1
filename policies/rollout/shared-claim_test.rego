package chartguard.rules.rollout["shared-claim_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.rollout["shared-claim"] as rule

shared := {
	"object": sample.hook("Job", "backup", "pre-upgrade"),
	"step": sample.upgrade,
	"gate": sample.awaited,
	"mounted": {"claim": sample.ref("PersistentVolumeClaim", "data"), "path": [], "mode": "ReadWriteOncePod"},
	"other": [sample.ref("Deployment", "web")],
	"placement": "free",
}

test_a_hook_cannot_have_the_claim_of_a_running_pod if {
	some finding in rule.report with input as {"shared_claims": [shared]}
	finding.severity == "error"
	contains(finding.message, `Job "backup" and Deployment "web" both mount`)
}

test_one_node_at_a_time_is_a_note_on_an_unknown_cluster if {
	once := object.union(shared, {"mounted": {"mode": "ReadWriteOnce"}})
	some finding in rule.report with input as {"shared_claims": [once], "cluster": {"nodes": 0}}
	finding.severity == "note"
}

test_quiet_for_pods_that_are_kept_together if {
	once := object.union(shared, {"mounted": {"mode": "ReadWriteOnce"}, "placement": "together"})
	count(rule.report) == 0 with input as {"shared_claims": [once], "cluster": {"nodes": 3}}
}
