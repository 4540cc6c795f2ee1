# METADATA
# title: A Job is removed while Helm waits for it
# description: >-
#   ttlSecondsAfterFinished deletes a Job soon after it ends. Helm 4's --wait then waits for it to
#   come back, and Helm 3's --wait-for-jobs fails when it does not find it.
# custom:
#   each: [pods]
#   severity: warning
#   symptom: context deadline exceeded; jobs.batch not found
#   fix: >-
#     Set ttlSecondsAfterFinished to more than Helm's timeout, such as 600, or make the Job a hook
#     with the delete policy hook-succeeded.
#   evidence: proved
package chartguard.rules.wait["expired-job"]

import data.chartguard.lib.say

report contains {
	"object": pod.object,
	"path": ["spec", "ttlSecondsAfterFinished"],
	"message": sprintf("--wait fails: %s is deleted %d seconds after it ends, while Helm still looks for it", [say.name(pod.object), pod.expires_after]),
	"assumes": ["the Job is gone before the wait ends"],
} if {
	some pod in input.pods
	pod.expires_after >= 0
	pod.expires_after < 60
	pod.starts
	pod.object.phase == "regular"
	pod.step.deployer == "helm"
	is_watched(pod)
	wait_outlasts(pod)
}

is_watched(pod) if pod.step.wait == "watcher"

is_watched(pod) if pod.gate.awaited != "none"

wait_outlasts(pod) if pod.awaits_others

# Helm 3 looks every two seconds.
wait_outlasts(pod) if {
	pod.step.wait == "legacy"
	pod.expires_after < 2
}
