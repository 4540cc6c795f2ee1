package chartguard.rules.name["unused-key_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.name["unused-key"] as rule

objects(taken) := {"objects": [
	sample.item("ConfigMap", "settings", {"data": {"a": "1", "b": "2", "c": "3", "d": "4"}}),
	sample.workload("Deployment", {"containers": [{"env": [{"valueFrom": {"configMapKeyRef": {"name": "settings", "key": key}}} | some key in taken]}]}),
]}

test_the_key_is_named if {
	some finding in rule.report with input as objects(["a", "b", "c"])
	contains(finding.message, `"d"`)
}

test_quiet_if_the_pods_take_only_a_few if {
	count(rule.report) == 0 with input as objects(["a"])
}
