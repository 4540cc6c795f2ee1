# METADATA
# title: A workload has more replicas than can run
# description: >-
#   Pods that hold a host port, or that require anti-affinity to each other, need a node each.
#   Pods that share a ReadWriteOncePod claim cannot run side by side at all. The surplus stays
#   Pending. Helm 3 still reports success if maxUnavailable covers it.
# custom:
#   each: [rollouts]
#   severity: error
#   symptom: context deadline exceeded
#   fix: >-
#     Lower spec.replicas to the number of pods that can run.
#   evidence: proved
package chartguard.rules.rollout["too-many-pods"]

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": rollout.object,
	"path": ["spec", "replicas"],
	"message": sprintf("%s: %s has %d replicas, and only %d can run, because %s", [stall.outcome(judged), say.name(rollout.object), rollout.replicas, room.pods, room.because]),
	"symptom": stall.symptom(judged),
} if {
	some rollout in input.rollouts
	rollout.object.kind != "DaemonSet"
	room := room_for(rollout)
	rollout.replicas > room.pods
	judged := {"object": rollout.object, "step": rollout.step, "gate": gate(rollout, room.pods)}
}

room_for(rollout) := {"pods": 1, "because": sprintf("they share the ReadWriteOncePod claim %q", [claims[0].claim.name])} if {
	claims := [mounted | some mounted in rollout.claims; mounted.mode == "ReadWriteOncePod"]
} else := {"pods": 1, "because": concat(" ", [apart(rollout), "and all are pinned to one node"])} if {
	rollout.pinned
} else := {"pods": input.cluster.nodes, "because": apart(rollout)} if {
	input.cluster.nodes > 0
}

apart(rollout) := sprintf("each takes host port %d of its node", [port.port]) if port := rollout.host_ports[0]

else := "anti-affinity allows only one on each node" if count(rollout.anti_affinity) > 0

gate(rollout, running) := rollout.gate if rollout.gate.pods > running

else := {"awaited": "none", "pods": 0}
