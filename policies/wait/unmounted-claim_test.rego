package chartguard.rules.wait["unmounted-claim_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["unmounted-claim"] as rule

claim := {
	"object": sample.ref("PersistentVolumeClaim", "data"),
	"step": sample.install,
	"path": [],
	"awaited": true,
	"binding": "",
	"running": [],
	"idle": [],
	"class": "default",
}

test_an_unknown_binding_warns if {
	some finding in rule.report with input as {"cluster": {"storage_binding": "unknown"}, "claims": [claim]}
	finding.severity == "warning"
	contains(finding.message, "no running pod mounts")
}

test_quiet_if_it_binds_immediately if {
	count(rule.report) == 0 with input as {"cluster": {"storage_binding": "Immediate"}, "claims": [claim]}
}
