package chartguard.rules.wait.unstartable_test

import data.chartguard.lib.sample
import data.chartguard.rules.wait.unstartable as rule

container := {
	"object": sample.ref("Deployment", "web"),
	"step": sample.install,
	"gate": sample.awaited,
	"path": [],
	"starts": true,
	"container": "web",
	"cause": "image",
	"image": "web:",
}

test_an_empty_tag_times_out if {
	some finding in rule.report with input as {"unstartable": [container]}
	finding.severity == "error"
	contains(finding.message, `the image "web:"`)
}

test_no_error_while_no_pod_is_made if {
	other := object.union(container, {"starts": false, "cause": "root"})
	findings := rule.report with input as {"unstartable": [other]}
	{finding.severity | some finding in findings} == {"warning"}
}
