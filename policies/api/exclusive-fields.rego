# METADATA
# title: Two fields exclude each other
# description: >-
#   Some fields may not be set together: two handlers of a probe, two sources of a volume, value
#   and valueFrom, rollingUpdate under Recreate. Helm merges maps, so a default that you meant to
#   replace often stays beside your own.
# custom:
#   each: [violations]
#   severity: error
#   about: shape
#   symptom: >-
#     Forbidden: may not specify more than 1
#   fix: >-
#     Remove one of the two fields. If it comes from the chart's defaults, set its key to null in
#     your values.
#   evidence: proved
package chartguard.rules.api["exclusive-fields"]

import data.chartguard.lib.refusal

report contains refusal.finding(violation) if {
	some violation in input.violations
	violation.reason == "exclusive-fields"
}
