# METADATA
# title: An upgrade deletes an object that has become a hook
# description: >-
#   Helm runs the pre-upgrade hooks, and then deletes each regular object of the last revision
#   that is no regular object now. It goes by name, so it deletes what the hook has just made, and
#   reports success.
# custom:
#   each: [deletions]
#   severity: warning
#   symptom: Helm reports success, and the object is gone
#   fix: >-
#     Give the hook the annotation helm.sh/resource-policy: keep, or make it a post-upgrade hook
#     too.
#   evidence: proved
package chartguard.rules.rollout["becomes-hook"]

import data.chartguard.lib.say

report contains {
	"object": deletion.object,
	"path": ["metadata", "annotations", "helm.sh/hook"],
	"message": sprintf("%s makes the hook %s and then deletes it, since it was a regular object before", [say.command(deletion.step), say.name(deletion.deleted)]),
} if {
	some deletion in input.deletions
	deletion.cause == "upgrade"
	deletion.deleted.phase != "regular"
	not deletion.needed

	# The first three lose data, which is another rule's. The others have done their work.
	not deletion.deleted.kind in {"PersistentVolumeClaim", "CustomResourceDefinition", "Namespace", "Job", "Pod"}
}
