package chartguard.rules.render["too-large_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.render["too-large"] as rule

test_the_size_is_told if {
	some finding in rule.report with input as {"faults": [sample.fault("too-large", "it takes 1200 KiB")]}
	startswith(finding.message, "the install fails: it takes 1200 KiB")
}

test_quiet_for_another_fault if {
	count(rule.report) == 0 with input as {"faults": [sample.fault("yaml", "no key")]}
}
