package chartguard.rules.values["unrendered-template_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.values["unrendered-template"] as rule

setting := sample.setting("unrendered", "host", "{{ .Release.Name }}")

test_the_text_is_named if {
	some finding in rule.report with input as {"settings": [setting]}
	contains(finding.message, "host holds {{ .Release.Name }}")
}

test_quiet_for_another_problem if {
	other := object.union(setting, {"problem": "unread"})
	count(rule.report) == 0 with input as {"settings": [other]}
}
