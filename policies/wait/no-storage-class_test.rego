package chartguard.rules.wait["no-storage-class_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["no-storage-class"] as rule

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

test_no_default_class_leaves_it_pending if {
	some finding in rule.report with input as {"cluster": {"storage_binding": "none"}, "claims": [claim]}
	finding.severity == "error"
	contains(finding.message, "stays Pending")
}

test_quiet_if_it_names_a_class if {
	other := object.union(claim, {"class": "named"})
	count(rule.report) == 0 with input as {"cluster": {"storage_binding": "none"}, "claims": [other]}
}
