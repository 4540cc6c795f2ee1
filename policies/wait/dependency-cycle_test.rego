package chartguard.rules.wait["dependency-cycle_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["dependency-cycle"] as rule

fault := object.union(sample.fault("dependency-cycle", ""), {"subject": "a", "names": ["a", "b"]})

test_the_steps_close_the_cycle if {
	some finding in rule.report with input as {"faults": [fault]}
	finding.steps == ["a waits for b", "b waits for a"]
}

test_quiet_on_other_faults if count(rule.report) == 0 with input as {"faults": [sample.fault("yaml", "")]}
