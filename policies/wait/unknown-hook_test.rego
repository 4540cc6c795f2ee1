package chartguard.rules.wait["unknown-hook_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["unknown-hook"] as rule

dropped := {"object": sample.ref("Job", "web"), "annotation": "helm.sh/hook", "hook": "preinstall"}

test_the_hook_is_named if {
	some finding in rule.report with input as {"dropped": [dropped]}
	contains(finding.message, `the hook "preinstall"`)
}

test_quiet_for_an_event_of_helm_2 if {
	other := object.union(dropped, {"hook": "crd-install"})
	count(rule.report) == 0 with input as {"dropped": [other]}
}
