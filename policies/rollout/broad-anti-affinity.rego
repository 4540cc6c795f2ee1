# METADATA
# title: Required anti-affinity also shuts out other workloads
# description: >-
#   A required anti-affinity whose selector has only the labels that a whole release shares keeps
#   its other workloads off the node too, in both directions. Together they need more nodes than
#   any one of them, and beside a DaemonSet no number is enough.
# custom:
#   each: [repulsions]
#   severity: error
#   symptom: context deadline exceeded; didn't match pod anti-affinity rules
#   fix: >-
#     Add a label that only this workload's pods have, such as app.kubernetes.io/component, to the
#     anti-affinity's labelSelector.
#   evidence: proved
package chartguard.rules.rollout["broad-anti-affinity"]

import data.chartguard.lib.say

report contains {
	"object": repulsion.owner,
	"path": repulsion.path,
	"severity": say.grade(repulsion.step),
	"message": sprintf("pods stay Pending: anti-affinity keeps %s off the nodes of %s, %s", [say.name(repulsion.object), names(repulsion.others), shortage(repulsion)]),
	"related": [{"object": other, "note": "needs nodes of its own"} | some other in array.concat([repulsion.object], repulsion.others); other != repulsion.owner],
} if {
	some repulsion in input.repulsions
}

names(refs) := concat(" and ", [say.name(ref) | some ref in refs])

shortage(repulsion) := "and no other node is left for it" if repulsion.cornered

else := sprintf("so they need %d nodes and have %d", [repulsion.nodes, input.cluster.nodes]) if {
	input.cluster.nodes > 0
	repulsion.nodes > input.cluster.nodes
}
