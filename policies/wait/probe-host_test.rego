package chartguard.rules.wait["probe-host_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["probe-host"] as rule

pod(type, host) := {
	"object": sample.ref("Deployment", "web"),
	"step": sample.install,
	"gate": sample.awaited,
	"starts": true,
	"host_network": false,
	"restart_policy": "Always",
	"containers": [{"name": "web", "probes": [{"type": type, "path": ["httpGet", "port"], "host": host}]}],
}

test_a_readiness_probe_times_out if {
	some finding in rule.report with input as {"pods": [pod("readinessProbe", "127.0.0.1")]}
	finding.severity == "error"
	finding.path == ["httpGet", "host"]
}

test_a_liveness_probe_restarts_the_container if {
	some finding in rule.report with input as {"pods": [pod("livenessProbe", "localhost")]}
	finding.severity == "warning"
}

test_quiet_for_another_host if {
	count(rule.report) == 0 with input as {"pods": [pod("readinessProbe", "localhost.example")]}
}
