# METADATA
# title: A field is missing or out of range
# description: >-
#   The API server refuses an object that lacks a required field, or has a value that its
#   validation does not allow: an unknown policy, a port of 0, a request above its limit, a name
#   that must be unique and is not.
# custom:
#   each: [violations]
#   severity: error
#   symptom: Required value; Invalid value
#   fix: Give the field a valid value.
#   evidence: proved
package chartguard.rules.api["invalid-value"]

import data.chartguard.lib.refusal

report contains object.union(refusal.finding(violation), {"declared_only": caused_by_values(violation)}) if {
	some violation in input.violations
	violation.reason == "invalid-value"
}

# A toggle may well want a value to go with it, and a value outside an enum was the user's choice.
caused_by_values(violation) if violation.blank

else if violation.field == "spec.externalName"

else if contains(violation.detail, "which is none of")

else := false
