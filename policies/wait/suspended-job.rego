# METADATA
# title: Helm waits for a suspended Job
# description: >-
#   A Job with spec.suspend starts no pod. Both Helms wait for a hook to complete, and Helm 4's
#   --wait waits for every Job to start.
# custom:
#   each: [pods]
#   severity: error
#   symptom: context deadline exceeded
#   fix: >-
#     Remove spec.suspend. For a Job that is to be started by hand, render a suspended CronJob,
#     and use `kubectl create job --from`.
#   evidence: proved
package chartguard.rules.wait["suspended-job"]

import data.chartguard.lib.say

report contains {
	"object": pod.object,
	"path": ["spec", "suspend"],
	"declared_only": true,
	"severity": say.grade(pod.step),
	"message": sprintf("%s: %s is suspended", [outcome(pod), say.name(pod.object)]),
} if {
	some pod in input.pods
	pod.suspended
	pod.step.deployer == "helm"
}

outcome(pod) := sprintf("the %s hook times out", [pod.object.phase]) if pod.object.phase != "regular"

else := "--wait times out" if {
	pod.step.wait == "watcher"
}
