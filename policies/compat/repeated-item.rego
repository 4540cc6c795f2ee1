# METADATA
# title: A list repeats an item's key, which server-side apply refuses
# description: >-
#   Server-side apply tells the items of a list apart by a key: variables by name, ports by number
#   and protocol. Helm 3 lets a repeated one through, and the last wins, though an upgrade that
#   changes such a list may fail to make its patch. Helm 4 refuses the object.
# custom:
#   each: [violations]
#   severity: error
#   symptom: >-
#     failed to create typed patch object: duplicate entries for key
#   fix: >-
#     Remove one of the two items. If one comes from the values, have the template leave out its own
#     item of that name or port.
#   evidence: proved
package chartguard.rules.compat["repeated-item"]

import data.chartguard.lib.refusal
import data.chartguard.lib.say

report contains object.union(refusal.finding(violation), {"symptom": sprintf("failed to create typed patch object: %s: duplicate entries for key", [violation.field])}) if {
	some violation in input.violations
	violation.reason == "repeated-item"
	violation.step.server_side
}

report contains object.union(refusal.finding(violation), {
	"severity": "note",
	"message": sprintf("in %s, %s %s, which %s", [say.name(violation.object), violation.field, violation.detail, accepted(violation.step)]),
	"symptom": "",
}) if {
	some violation in input.violations
	violation.reason == "repeated-item"
	not violation.step.server_side
}

report contains object.union(refusal.finding(violation), {"symptom": "The order in patch list doesn't match $setElementOrder list"}) if {
	some violation in input.violations
	violation.reason == "unpatchable-item"
}

accepted(step) := "Helm 3 accepts and Helm 4 refuses" if step.tool in {"", "helmfile"}

else := "a client-side apply accepts and a server-side one refuses"
