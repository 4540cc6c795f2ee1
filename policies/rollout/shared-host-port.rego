# METADATA
# title: Two workloads use the same host port
# description: >-
#   A node gives a host port, for one protocol, to one pod. A DaemonSet takes it on every node, so
#   no other workload with that port can run beside it. Two other workloads clash when together
#   they have more pods than there are nodes.
# custom:
#   each: [port_clashes]
#   severity: error
#   symptom: context deadline exceeded; didn't have free ports for the requested pod ports
#   fix: Change the hostPort of one workload, or give them nodeSelectors that pick different nodes.
#   evidence: proved
package chartguard.rules.rollout["shared-host-port"]

import data.chartguard.lib.say

report contains {
	"object": clash.object,
	"path": clash.port.path,
	"severity": severity(clash),
	"message": sprintf("%s and %s both use host port %d/%s, so pods of one stay Pending", [say.name(clash.object), say.name(clash.other), clash.port.port, clash.port.protocol]),
	"assumes": ["both can be scheduled on the same node" | clash.nodes == "unknown"],
	"related": [{"object": clash.other, "note": "uses the same port"}],
} if {
	some clash in input.port_clashes
	crowded(clash)
}

crowded(clash) if "DaemonSet" in {clash.object.kind, clash.other.kind}

crowded(clash) if clash.pinned

crowded(clash) if {
	input.cluster.nodes > 0
	clash.pods > input.cluster.nodes
}

severity(clash) := say.grade(clash.step) if clash.nodes == "same"

else := "warning" if {
	clash.nodes == "unknown"
}
