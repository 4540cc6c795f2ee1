# METADATA
# title: A field does not exist
# description: >-
#   A misspelt or misplaced field does nothing. With Helm 3 the API server drops it and sends a
#   warning. Helm 4 applies server-side, which refuses the whole object. So do kubectl, Helm up to
#   3.8, and any Helm on Kubernetes before 1.25.
# custom:
#   each: [violations]
#   severity: error
#   about: shape
#   symptom: field not declared in schema
#   fix: >-
#     Remove the field, which has no effect there. `kubectl explain` lists those that have one.
#   evidence: proved
package chartguard.rules.api["unknown-field"]

import data.chartguard.lib.refusal
import data.chartguard.lib.say

report contains object.union(refusal.finding(violation), {"symptom": sprintf("failed to create typed patch object: %s: field not declared in schema", [violation.field])}) if {
	some violation in input.violations
	violation.reason == "unknown-field"
	strict(violation)
}

report contains object.union(refusal.finding(violation), {
	"severity": "warning",
	"message": sprintf("in %s, %s %s, and is dropped", [say.name(violation.object), violation.field, violation.detail]),
	"symptom": sprintf("Warning: unknown field %q", [violation.field]),
}) if {
	some violation in input.violations
	violation.reason == "unknown-field"
	not strict(violation)
}

report contains object.union(refusal.finding(violation), {
	"severity": "warning",
	"message": sprintf("in %s, %s %s, and Flux drops it", [say.name(violation.object), violation.field, violation.detail]),
	"symptom": "",
}) if {
	some violation in input.violations
	violation.reason == "dropped-field"
}

strict(violation) if violation.step.server_side

strict(violation) if violation.step.deployer == "kubectl"

strict(violation) if violation.refused_by_client
