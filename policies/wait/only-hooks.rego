# METADATA
# title: Argo CD never deploys an Application that has only hooks
# description: >-
#   Argo CD leaves hooks out when it compares an Application with the cluster. One that has nothing else
#   is in sync from the start, so no automated sync begins, and no hook ever runs.
# custom:
#   each: [drifts]
#   severity: warning
#   symptom: Synced and Healthy, with no objects
#   fix: Add an object that is no hook and changes with each version, such as a ConfigMap with .Chart.Version.
#   evidence: reasoned
package chartguard.rules.wait["only-hooks"]

import data.chartguard.lib.say

report contains {
	"object": drift.object,
	"path": drift.path,
	"message": sprintf("%s never runs: the Application has only hooks, so Argo CD finds it in sync and starts no sync", [say.name(drift.object)]),
	"assumes": ["nobody starts a sync by hand"],
} if {
	some drift in input.drifts
	drift.cause == "only-hooks"
}
