# METADATA
# title: Helm 4 waits for a DaemonSet that does not update its pods
# description: >-
#   With the update strategy OnDelete, a DaemonSet keeps its old pods until someone deletes them.
#   Helm 4's --wait waits until all of them are new.
# custom:
#   each: [pods]
#   severity: error
#   symptom: context deadline exceeded
#   fix: >-
#     Set updateStrategy.type to RollingUpdate.
#   evidence: proved
package chartguard.rules.wait["on-delete"]

import data.chartguard.lib.say

report contains {
	"object": pod.object,
	"path": ["spec", "updateStrategy", "type"],
	"severity": say.grade(pod.step),
	"message": sprintf("--wait times out: %s changes the pods of %s, which replaces them only when they are deleted", [say.command(pod.step), say.name(pod.object)]),
} if {
	some pod in input.pods
	pod.strategy == "OnDelete"
	pod.object.kind == "DaemonSet"
	pod.replaced
	pod.step.wait == "watcher"
}
