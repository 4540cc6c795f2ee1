# METADATA
# title: Argo CD never finds a random value in sync
# description: >-
#   Argo CD renders a chart with `helm template`, where `lookup` finds nothing. A value that is drawn at
#   random, a certificate or the time then differs in each render. The Application is out of sync
#   after each commit, and each sync writes new values.
# custom:
#   each: [drifts]
#   severity: note
#   fix: >-
#     Give the chart the value, or list the field under the Application's ignoreDifferences and add
#     RespectIgnoreDifferences=true to its syncOptions.
package chartguard.rules.rollout["never-in-sync"]

import data.chartguard.lib.say

report contains {
	"object": drift.object,
	"path": drift.path,
	"key": drift.object.release,
	"chart_wide": true,
	"message": sprintf("the Application is never in sync for long: %s of %s differs in each render", [drift.field, say.name(drift.object)]),
} if {
	some drift in input.drifts
	drift.cause == "random"
}
