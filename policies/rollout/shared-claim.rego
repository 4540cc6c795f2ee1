# METADATA
# title: Several pods mount a claim that is limited to one pod or one node
# description: >-
#   A ReadWriteOncePod claim belongs to the first pod that mounts it, so another workload, or a
#   hook that migrates or backs up its data, stays Pending. A ReadWriteOnce claim serves the pods
#   of one node. Sharing one is a warning if the pods are kept apart or the cluster has several
#   nodes, and otherwise a note.
# custom:
#   each: [shared_claims]
#   severity: error
#   symptom: context deadline exceeded; Multi-Attach error for volume
#   fix: >-
#     Give each pod a claim of its own, use ReadWriteMany, or use ReadWriteOnce with a required
#     podAffinity that keeps the pods on one node.
#     A claim that exists cannot change its mode: copy its data to a new one.
#   evidence: proved
package chartguard.rules.rollout["shared-claim"]

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": shared.object,
	"path": shared.mounted.path,
	"key": shared.mounted.mode,
	"severity": severity(shared),
	"declared_only": scaled_up(shared),
	"message": sprintf("%s%s: %s the %s claim %q", [stall.outcome(shared), unless(shared), sharers(shared), shared.mounted.mode, shared.mounted.claim.name]),
	"symptom": stall.symptom(shared),
	"assumes": [assumption | shared.mounted.mode == "ReadWriteOnce"],
	"related": [{"object": other, "note": "already mounts the claim"} | some other in shared.other],
} if {
	some shared in input.shared_claims
}

assumption := "a volume that attaches to one node at a time" if input.cluster.nodes > 0

else := "a volume that attaches to one node at a time, on a cluster with several nodes (set the number with --nodes)"

# The replicas of one workload that share a ReadWriteOncePod claim are a case of rollout/too-many-pods.
severity(shared) := say.grade(shared.step) if {
	shared.mounted.mode == "ReadWriteOncePod"
	count(shared.other) > 0
}

severity(shared) := by_placement(shared.placement) if {
	shared.mounted.mode == "ReadWriteOnce"
	input.cluster.nodes != 1
	not shared.static
}

by_placement("apart") := "warning"

by_placement("free") := "warning" if input.cluster.nodes > 1

by_placement("free") := "note" if input.cluster.nodes == 0

# Whoever adds replicas is the one to choose the access mode, so that is no fault of the chart.
scaled_up(shared) if {
	count(shared.other) == 0
	shared.object.kind != "DaemonSet"
} else := false

unless(shared) := ", unless the pods land on one node" if [shared.mounted.mode, shared.placement] == ["ReadWriteOnce", "free"]

else := ""

sharers(shared) := sprintf("%s and %s both mount", [say.name(shared.object), say.name(other)]) if other := shared.other[0]

else := sprintf("the pods of %s all mount", [say.name(shared.object)])
