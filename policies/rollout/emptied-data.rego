# METADATA
# title: An upgrade empties what the chart's own controller has written
# description: >-
#   A chart may make an empty Secret or ConfigMap for its controller to fill, as that one's Role
#   shows. Each upgrade sets the fields that the manifest states. A key with an empty value then
#   blanks the content, and with Helm 3 a bare `data:` removes all keys.
# custom:
#   each: [resets]
#   severity: warning
#   symptom: Helm reports success, and the keys are empty
#   fix: Leave data out of the manifest. If the type requires its keys, copy them from the live object with `lookup`.
#   evidence: reasoned
package chartguard.rules.rollout["emptied-data"]

import data.chartguard.lib.say

report contains {
	"object": reset.object,
	"path": reset.path,
	"message": sprintf("%s empties %s of %s, which %s fills", [say.command(reset.step), reset.field, say.name(reset.object), say.name(reset.by[0])]),
	"assumes": ["the controller writes there, as its role allows"],
	"fix": fix(reset.step),
	"related": [{"object": reset.by[0], "note": "may update it"}],
} if {
	some reset in input.resets
}

fix(step) := "List /data of the object under the Application's ignoreDifferences, and add RespectIgnoreDifferences=true to its syncOptions." if step.tool == "argocd"

else := ""
