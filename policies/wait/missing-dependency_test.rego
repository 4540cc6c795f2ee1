package chartguard.rules.wait["missing-dependency_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["missing-dependency"] as rule

fault := object.union(sample.fault("missing-dependency", "HelmRelease"), {"subject": "shop", "names": ["web/d", "web/db"]})

test_a_like_name_is_offered if {
	some finding in rule.report with input as {"faults": [fault]}
	contains(finding.fix, "web/db")
}

test_without_one_the_rule_gives_its_own_fix if {
	some finding in rule.report with input as {"faults": [object.union(fault, {"names": ["web/d"]})]}
	finding.fix == ""
}

test_an_object_that_nothing_prunes_is_a_warning if {
	some finding in rule.report with input as {"faults": [object.union(fault, {"kind": "undeclared-object"})]}
	finding.severity == "warning"
}
