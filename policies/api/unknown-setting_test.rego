package chartguard.rules.api["unknown-setting_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["unknown-setting"] as rule

fix_for(field, meant) := finding.fix if {
	fault := object.union(sample.fault("unknown-setting", field), {"step": sample.flux, "subject": "shop", "names": meant})
	some finding in rule.report with input as {"faults": [fault]}
}

test_a_slip_is_respelt if fix_for("spec.dependOn", ["spec.dependsOn"]) == "Write dependsOn."

test_a_misplaced_field_is_moved if fix_for("spec.chart.values", ["spec.values"]) == "Move it to spec.values."

test_a_kind_is_respelt if fix_for("kind", ["HelmRelease"]) == "Write `kind: HelmRelease`."

test_without_a_guess_the_rule_gives_its_own_fix if fix_for("spec.colour", []) == ""
