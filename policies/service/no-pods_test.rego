package chartguard.rules.service["no-pods_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.service["no-pods"] as rule

service := {
	"object": sample.ref("Service", "web"),
	"near_misses": [{"object": sample.ref("Deployment", "web"), "differing": ["app"], "missing": []}],
}

test_the_label_is_named if {
	some finding in rule.report with input as {"services": [service]}
	contains(finding.message, `its label "app"`)
}

test_quiet_for_a_label_set_at_run_time if {
	other := object.union(service, {
		"near_misses": [{"object": sample.ref("Deployment", "web"), "differing": ["role"], "missing": []}],
	})
	count(rule.report) == 0 with input as {"services": [other]}
}

test_the_only_workload_gives_a_note if {
	miss := {"object": sample.ref("Deployment", "manager"), "differing": [], "missing": ["plane"], "has_ports": false}
	some finding in rule.report with input as {"services": [object.union(service, {"near_misses": [miss]})]}
	finding.severity == "note"
	count(rule.report) == 0 with input as {"services": [object.union(service, {"near_misses": [miss, miss]})]}
}
