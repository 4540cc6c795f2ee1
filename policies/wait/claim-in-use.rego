# METADATA
# title: Helm deletes a hook's claim while a pod has it mounted
# description: >-
#   Unless its delete policy says otherwise, Helm deletes a hook before it creates it again.
#   Kubernetes keeps a claim while a pod has it mounted, so the upgrade times out. The claim stays
#   marked for deletion, and is deleted with its data when the pod ends.
# custom:
#   each: [claims]
#   severity: error
#   symptom: "pre-upgrade hooks failed: context deadline exceeded; the claim stays Terminating"
#   fix: >-
#     Set the claim's helm.sh/hook to pre-install alone, or remove the annotation to make it a
#     regular object.
#   evidence: proved
package chartguard.rules.wait["claim-in-use"]

import data.chartguard.lib.say

report contains {
	"object": claim.object,
	"path": ["metadata", "annotations", "helm.sh/hook"],
	"severity": say.grade(claim.step),
	"message": sprintf("%s: Helm deletes the %s hook %s to create it again, while %s has it mounted", [say.refused(claim.step), claim.object.phase, say.name(claim.object), say.name(user)]),
	"related": [{"object": user, "note": "has it mounted"}],
} if {
	some claim in input.claims
	user := claim.in_use_by[0]
}
