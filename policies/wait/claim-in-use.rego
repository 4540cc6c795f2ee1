# METADATA
# title: Helm deletes a hook's claim while a pod has it mounted
# description: >-
#   Unless its delete policy says otherwise, Helm deletes a hook before it creates it again. A
#   claim does not go while a pod has it mounted, so the upgrade waits in vain. The claim stays
#   marked for deletion, and goes with its data when the pod does.
# custom:
#   each: [claims]
#   severity: error
#   symptom: "pre-upgrade hooks failed: context deadline exceeded; the claim stays Terminating"
#   fix: Make the claim a hook of the install alone, or a regular object.
#   evidence: proved
package chartguard.rules.wait["claim-in-use"]

import data.chartguard.lib.say

report contains {
	"object": claim.object,
	"path": ["metadata", "annotations", "helm.sh/hook"],
	"severity": say.grade(claim.step),
	"message": sprintf("%s: Helm deletes the %s hook %s to make it anew, while %s has it mounted", [say.refused(claim.step), claim.object.phase, say.name(claim.object), say.name(user)]),
	"related": [{"object": user, "note": "has it mounted"}],
} if {
	some claim in input.claims
	user := claim.in_use_by[0]
}
