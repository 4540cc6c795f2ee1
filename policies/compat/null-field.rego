# METADATA
# title: A field or an item is null, which server-side apply refuses
# description: >-
#   A key with nothing after it is a null. When Helm 3 creates a custom resource, the API server
#   drops the nulls that the schema does not allow. Under Helm 4's server-side apply it keeps them,
#   and refuses the object. So it does for an empty
#   item in a list such as imagePullSecrets.
# custom:
#   each: [violations]
#   severity: error
#   symptom: >-
#     Invalid value: "null": must be of type
#   fix: >-
#     Leave the key out when it has no value: wrap it in `with`.
#   evidence: proved
package chartguard.rules.compat["null-field"]

import data.chartguard.lib.refusal

report contains refusal.finding(violation) if {
	some violation in input.violations
	violation.reason == "null-field"
	violation.step.server_side
}
