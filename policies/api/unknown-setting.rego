# METADATA
# title: An object of Flux or Argo CD has a field or a kind that the tool lacks
# description: >-
#   A misspelt or misplaced field of a HelmRelease, a Kustomization, a source or an Application never
#   reaches the tool. Flux applies server-side, which refuses the whole object. Under Argo CD the
#   field is dropped, and the release is deployed without it. This is a warning, since the field may
#   be newer than chartguard. If the repository has the tool's CRDs, those decide.
# custom:
#   each: [faults]
#   severity: warning
#   symptom: field not declared in schema
#   fix: Correct the field's spelling or its indentation, or remove it.
#   evidence: reasoned
package chartguard.rules.api["unknown-setting"]

import data.chartguard.lib.order

report contains {
	"place": fault.place,
	"key": concat(" ", [fault.subject, fault.cause]),
	"message": message(fault),
	"assumes": [sprintf("your %s is not newer than the one that chartguard knows", [order.tool(fault.step)])],
	"fix": concat("", [fix(fault, meant) | meant := fault.names[0]]),
} if {
	some fault in input.faults
	fault.kind == "unknown-setting"
}

message(fault) := sprintf("%s has no kind like that of %s", [order.tool(fault.step), fault.subject]) if fault.cause == "kind"

else := sprintf("%s has %s, which %s does not know", [fault.subject, fault.cause, order.tool(fault.step)])

fix(fault, meant) := sprintf("Write `kind: %s`.", [meant]) if fault.cause == "kind"

else := sprintf("Move it to %s.", [meant]) if last(fault.cause) == last(meant)

else := sprintf("Write %s.", [last(meant)])

last(field) := regex.replace(field, `^.*\.`, "")
