# METADATA
# title: A pod needs an object that the chart names but does not create
# description: >-
#   A pod cannot start without its ServiceAccount, its claims and the Secrets and ConfigMaps that
#   are not optional. This is reported only if a template builds the name, so that it is not an
#   object that you supply, and if none of the checked releases seems to create it at run time.
# custom:
#   each: [needs]
#   absence: namespace
#   severity: warning
#   symptom: context deadline exceeded
#   fix: >-
#     Render the object with this name and namespace, under the same condition as the pod and also
#     on a first install, or change the reference to an object that exists. If the cluster has it,
#     pass it with --existing.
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
	"assumes": [sprintf("nothing else creates %s", [say.name(need)])],
} if {
	some need in input.needs
	need.state == "absent"
	need.own_name
	not need.delegated
}
