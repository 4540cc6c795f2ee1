package chartguard.rules.values["altered-version_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.values["altered-version"] as rule

setting := sample.setting("altered", "image.tag", "1.1")

test_the_printed_form_is_named if {
	some finding in rule.report with input as {"settings": [setting]}
	endswith(finding.message, "is printed as 1.1")
}

test_quiet_for_another_problem if {
	other := object.union(setting, {"problem": "exponent"})
	count(rule.report) == 0 with input as {"settings": [other]}
}
