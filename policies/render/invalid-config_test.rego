package chartguard.rules.render["invalid-config_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.render["invalid-config"] as rule

config(name, text) := {"objects": [sample.item("ConfigMap", "settings", {"data": {name: text}})]}

test_the_file_is_named if {
	some finding in rule.report with input as config("app.json", `{"a": 1,}`)
	contains(finding.message, "app.json")
}

test_quiet_for_a_file_of_another_format if {
	count(rule.report) == 0 with input as config("app.conf", `{"a": 1,}`)
}
