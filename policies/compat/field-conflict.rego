# METADATA
# title: Helm 4's upgrade conflicts with a controller over a field
# description: >-
#   Helm 4 applies on the server, which refuses a field that another manager has changed since:
#   replicas beside an autoscaler or after `kubectl scale`, the rules of an aggregated
#   ClusterRole, an injected caBundle. Helm 3 overwrites the field instead.
# custom:
#   each: [conflicts]
#   severity: error
#   symptom: >-
#     UPGRADE FAILED: conflict occurred while applying object
#   fix: Leave the field out of the manifest.
#   evidence: proved
package chartguard.rules.compat["field-conflict"]

import data.chartguard.lib.say

report contains {
	"object": conflict.object,
	"path": conflict.path,
	"key": conflict.manager,
	"severity": severity(conflict),
	"message": sprintf("%s: %s states %s, which %s", [say.refused(conflict.step), say.name(conflict.object), conflict.field, writer(conflict)]),
	"assumes": ["it has changed the field by then" | not conflict.certain],
	"fix": fix[conflict.manager],
	"related": [{"object": by, "note": "changes it"} | some by in conflict.by],
} if {
	some conflict in input.conflicts
}

writer(conflict) := "the cluster fills in from other roles" if conflict.manager == "aggregation"

else := sprintf("%s changes", [say.name(conflict.by[0])]) if count(conflict.by) > 0

else := "an injector overwrites"

severity(conflict) := say.grade(conflict.step) if {
	conflict.certain
	conflict.manager != "script"
} else := "warning"

fix := {
	"autoscaler": "Render spec.replicas only when the autoscaler is off. The first upgrade without it goes to one replica until the autoscaler acts.",
	"aggregation": "Leave out rules, even an empty list.",
	"injector": "Leave out caBundle, even an empty one.",
	"controller": "Leave the field out, since the controller writes it.",
	"script": "Have the script scale the workload back, or upgrade with --force-conflicts.",
}
