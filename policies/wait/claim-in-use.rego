# METADATA
# title: A claim is deleted while a pod has it
# description: >-
#   Kubernetes keeps a deleted claim for as long as a pod has it, even one that has ended. Helm
#   deletes a hook before it creates it again, or when it has succeeded, and waits for it to go;
#   so does `kubectl delete`. The claim stays marked for deletion, and goes with its data when the
#   last pod does.
# custom:
#   each: [deletions]
#   severity: error
#   symptom: context deadline exceeded; the claim stays Terminating
#   fix: Set the claim's helm.sh/hook to pre-install alone.
#   evidence: proved
package chartguard.rules.wait["claim-in-use"]

import data.chartguard.lib.say

report contains {
	"object": deletion.object,
	"path": path(deletion),
	"severity": severity(deletion),
	"message": sprintf("%s: %s, while %s has it mounted", [outcome(deletion), act(deletion), say.name(holder)]),
	"symptom": symptom(deletion),
	"fix": fix(deletion, holder),
	"related": array.concat(
		[{"object": holder, "note": "has it mounted"}],
		[{"object": deletion.deleted, "note": "is deleted"} | deletion.cause == "script"],
	),
} if {
	some deletion in input.deletions
	holder := deletion.holders[0]
}

act(deletion) := sprintf("Helm deletes the %s hook %s to create it again", [deletion.object.phase, say.name(deletion.object)]) if {
	deletion.cause == "before-hook-creation"
} else := sprintf("Helm deletes the hook %s once it has succeeded", [say.name(deletion.object)]) if {
	deletion.cause == "hook-succeeded"
} else := sprintf("%s deletes %s", [say.name(deletion.object), say.name(deletion.deleted)]) if {
	deletion.cause == "script"
} else := sprintf("Helm deletes %s", [say.name(deletion.deleted)]) if {
	deletion.cause == "uninstall"
}

path(deletion) := ["kind"] if deletion.cause in {"script", "uninstall"}

else := ["metadata", "annotations", "helm.sh/hook"]

outcome(deletion) := "uninstall --wait times out" if deletion.cause == "uninstall"

else := say.refused(deletion.step) if deletion.awaited

else := "the claim stays Terminating, and goes with its data when its pods do"

symptom(deletion) := "context deadline exceeded; the claim stays Terminating" if deletion.awaited

else := ""

# Few wait for an uninstall.
severity(deletion) := "note" if {
	deletion.cause == "uninstall"
} else := say.grade(deletion.step) if {
	deletion.awaited
	deletion.cause != "script"
} else := "warning"

fix(deletion, holder) := sprintf("Add hook-succeeded to the helm.sh/hook-delete-policy of %s, so that its pod goes first.", [say.name(holder)]) if {
	holder.kind in {"Job", "Pod"}
	holder.phase != "regular"
} else := "If the data is to go, scale the workload to 0 first, and let the deletion finish before Helm goes on." if {
	deletion.cause == "script"
} else := "Remove hook-succeeded from the claim's helm.sh/hook-delete-policy." if {
	deletion.cause == "hook-succeeded"
} else := ""
