package chartguard.rules.render.declaration_test

import data.chartguard.lib.sample
import data.chartguard.rules.render.declaration as rule

fault := object.union(sample.fault("declaration", "its path does not exist"), {"subject": "shop", "step": sample.flux})

test_flux_sees_only_the_repository if {
	some finding in rule.report with input as {"faults": [fault]}
	finding.severity == "error"
	finding.message == "Flux cannot deploy shop: its path does not exist"
}

test_helmfile_may_get_more_files if {
	some finding in rule.report with input as {"faults": [object.union(fault, {"step": {"tool": "helmfile"}})]}
	finding.severity == "warning"
}
