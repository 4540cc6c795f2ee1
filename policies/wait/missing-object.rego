# METADATA
# title: A pod needs an object that the chart names but does not make
# description: >-
#   A pod cannot start without its ServiceAccount, its claims and the Secrets and ConfigMaps that
#   are not optional. This rule speaks only if the chart made the name up, so that you cannot have
#   been meant to bring the object, and if nothing in the case seems to make it at run time.
# custom:
#   each: [needs]
#   severity: warning
#   symptom: context deadline exceeded
#   fix: >-
#     Make the object, with this name and namespace, under these values and at the install too, or
#     point the reference at one that exists.
#   evidence: proved
package chartguard.rules.wait["missing-object"]

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": need.object,
	"path": need.path,
	"key": need.kind,
	"declared_only": true,
	"message": sprintf("%s: %s needs %s, which the chart has not made by then", [stall.outcome(need), say.name(need.object), say.name(need)]),
	"symptom": stall.symptom(need),
	"assumes": [sprintf("nobody else makes %s", [say.name(need)])],
} if {
	some need in input.needs
	need.state == "absent"
	need.own_name
	not need.delegated
}
