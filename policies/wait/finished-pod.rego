# METADATA
# title: Helm 3's wait blocks on a Pod that ends
# description: >-
#   Helm 3's --wait, and --wait=legacy, wait for a regular Pod to be ready. One that has finished is
#   never ready again. It is usually a test or a task whose hook annotation is missing.
# custom:
#   each: [pods]
#   severity: warning
#   symptom: context deadline exceeded
#   fix: Annotate the Pod with helm.sh/hook, or make it a Job.
#   evidence: proved
package chartguard.rules.wait["finished-pod"]

import data.chartguard.lib.say

report contains {
	"object": pod.object,
	"path": ["spec", "restartPolicy"],
	"message": sprintf("--wait times out once %s has ended, since a finished pod is never ready", [say.name(pod.object)]),
	"assumes": ["the pod ends before the other objects are ready"],
} if {
	some pod in input.pods
	pod.object.kind == "Pod"
	pod.object.phase == "regular"
	pod.step.wait == "legacy"
	pod.restart_policy in {"Never", "OnFailure"}
}
