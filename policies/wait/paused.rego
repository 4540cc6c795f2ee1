# METADATA
# title: A Deployment is paused
# description: >-
#   The controller creates no pods for a paused Deployment, and rolls out no change to one. Helm 3
#   and Helm 4 skip it when they wait, so they report success.
# custom:
#   each: [objects]
#   kinds: [Deployment]
#   severity: warning
#   fix: >-
#     Remove spec.paused.
#   evidence: proved
package chartguard.rules.wait.paused

import data.chartguard.lib.say

report contains {
	"object": item.object,
	"path": ["spec", "paused"],
	"message": sprintf("the %s reports success, but %s is paused and starts no new pod", [item.step.action, say.name(item.object)]),
} if {
	some item in input.objects
	item.step.declared
	item.body.spec.paused == true
	not item.body.spec.replicas == 0
}
