# METADATA
# title: The wait blocks on a claim that no running pod mounts
# description: >-
#   Helm 3 and Helm 4 wait until each regular claim is bound. A storage class with
#   WaitForFirstConsumer, the default on most clusters, binds a claim only when a pod that mounts it
#   is scheduled. A CronJob, a post-install hook and a workload with no replicas start no pod during
#   the wait.
# custom:
#   each: [claims]
#   absence: namespace
#   severity: error
#   symptom: >-
#     PVC is not Bound. phase: Pending; context deadline exceeded
#   fix: >-
#     Use a storage class that binds immediately, mount the claim from a running pod, or make the
#     claim a hook of pre-install alone.
#     Where it is installed, first release it with helm.sh/resource-policy: keep, or Helm deletes it.
#   evidence: proved
package chartguard.rules.wait["unmounted-claim"]

import data.chartguard.lib.say

report contains {
	"object": claim.object,
	"path": ["metadata", "name"],
	"severity": severity(claim),
	"message": sprintf("the wait times out: no running pod mounts %s, so it stays Pending", [say.name(claim.object)]),
	"assumes": [assumption | binding(claim) == "unknown"],
	"fix": fix(claim),
	"related": [{"object": idle, "note": "mounts it, but starts no pod during the wait"} | some idle in claim.idle],
} if {
	some claim in input.claims
	claim.awaited
	claim.class != "static"
	count(claim.running) == 0
}

fix(claim) := "Use a storage class that binds immediately, or mount the claim from a running pod." if claim.step.deployer != "helm"

else := ""

assumption := "its storage class binds on the first consumer (set its mode with --storage-binding)"

binding(claim) := claim.binding if claim.binding != ""

else := input.cluster.storage_binding if {
	claim.class == "default"
}

# The fact is about the default class, but a cluster's classes mostly bind alike.
else := "Immediate" if {
	input.cluster.storage_binding == "Immediate"
}

else := "unknown"

severity(claim) := say.grade(claim.step) if binding(claim) == "WaitForFirstConsumer"

# A cluster's own storage driver mostly brings the classes that its claims name, and few of those wait for a consumer.
else := "note" if {
	binding(claim) == "unknown"
	claim.class == "named"
	claim.step.tool != ""
}

else := "warning" if {
	binding(claim) == "unknown"
}
