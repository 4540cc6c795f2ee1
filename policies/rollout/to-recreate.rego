# METADATA
# title: Server-side apply cannot move a Deployment to Recreate
# description: >-
#   The API server fills in rollingUpdate for a Deployment that has none. Server-side apply, which
#   Helm 4 uses for the releases that it installed, removes only the fields that the chart set
#   before. So those defaults stay, and are refused beside the type Recreate. Helm 3's patch clears
#   them.
# custom:
#   each: [recreations]
#   severity: error
#   symptom: >-
#     spec.strategy.rollingUpdate: Forbidden: may not be specified when strategy `type` is 'Recreate'
#   fix: >-
#     Keep the type RollingUpdate, and set rollingUpdate to maxSurge 0 and maxUnavailable 1. Once
#     that has been deployed, a later upgrade can change the type to Recreate.
#   evidence: proved
package chartguard.rules.rollout["to-recreate"]

import data.chartguard.lib.say

report contains {
	"object": recreation.object,
	"path": ["spec", "strategy", "type"],
	"severity": say.grade(recreation.step),
	"message": sprintf("%s: %s moves to the Recreate strategy, and server-side apply keeps the default rollingUpdate beside it", [say.refused(recreation.step), say.name(recreation.object)]),
	"assumes": ["the release is applied server-side, as it is if Helm 4 installed it"],
} if {
	some recreation in input.recreations
	recreation.step.server_side
}
