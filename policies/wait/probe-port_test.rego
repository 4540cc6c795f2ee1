package chartguard.rules.wait["probe-port_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["probe-port"] as rule

pod := {
	"object": sample.ref("Deployment", "web"),
	"step": sample.install,
	"gate": sample.awaited,
	"starts": true,
	"restart_policy": "Always",
	"containers": [{
		"name": "web",
		"ports": [{"name": "http"}],
		"probes": [{"type": "readinessProbe", "path": [], "port_name": "health"}],
	}],
}

test_an_undeclared_name_times_out if {
	some finding in rule.report with input as {"pods": [pod]}
	finding.severity == "error"
	contains(finding.message, `names the port "health"`)
}

test_a_liveness_probe_is_a_warning if {
	other := object.union(pod, {
		"containers": [{
			"name": "web",
			"ports": [{"name": "http"}],
			"probes": [{"type": "livenessProbe", "path": [], "port_name": "health"}],
		}],
	})
	some finding in rule.report with input as {"pods": [other]}
	finding.severity == "warning"
}
