# METADATA
# title: A field is missing or out of range
# description: >-
#   The API server refuses an object that lacks a required field, or has a value that its
#   validation does not allow: an unknown policy, a port of 0, a request above its limit, a name
#   that must be unique and is not. A custom resource must also fit its CRD's schema and CEL rules.
#   A pod is checked more strictly than its template, and Helm then waits for it in vain.
# custom:
#   each: [violations]
#   severity: error
#   about: shape
#   symptom: Required value; Invalid value
#   fix: >-
#     Set the field as the message says: add it if it is required, or use one of the values or the
#     range named there.
#   evidence: proved
package chartguard.rules.api["invalid-value"]

import data.chartguard.lib.refusal

report contains object.union(refusal.finding(violation), {"declared_only": caused_by_values(violation)}) if {
	some violation in input.violations
	violation.reason == "invalid-value"
}

# Reported only for declared values: an explored toggle may need a second value to go with it.
caused_by_values(violation) if violation.blank

else if violation.field == "spec.externalName"

else := false
