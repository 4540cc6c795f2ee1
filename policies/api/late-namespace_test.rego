package chartguard.rules.api["late-namespace_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["late-namespace"] as rule

late := {
	"object": sample.hook("Job", "setup", "pre-install"),
	"step": sample.install,
	"namespace": sample.ref("Namespace", "tools"),
}

test_a_hook_comes_before_a_regular_namespace if {
	some finding in rule.report with input as {"late_namespaces": [late]}
	finding.severity == "error"
	finding.symptom == `namespaces "tools" not found`
}

test_the_own_namespace_may_have_been_prepared if {
	own := object.union(late, {"object": late.namespace})
	severities := [finding.severity | some finding in rule.report] with input as {"late_namespaces": [own]}
	severities == ["warning"]
}
