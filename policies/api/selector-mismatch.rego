# METADATA
# title: A workload's selector does not match its own pods
# description: >-
#   The API server refuses a workload whose selector does not match the labels of its pod template.
# custom:
#   each: [violations]
#   severity: error
#   about: shape
#   symptom: >-
#     `selector` does not match template `labels`
#   fix: >-
#     Give spec.template.metadata.labels every label of spec.selector, best by including one helper
#     in both.
#   evidence: proved
package chartguard.rules.api["selector-mismatch"]

import data.chartguard.lib.refusal

report contains refusal.finding(violation) if {
	some violation in input.violations
	violation.reason == "selector-mismatch"
}
