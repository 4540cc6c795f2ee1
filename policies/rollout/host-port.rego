# METADATA
# title: A host port stalls the rollout
# description: >-
#   Two pods with one host port cannot share a node; under hostNetwork every containerPort is a
#   host port. A rolling update whose maxUnavailable resolves to 0 keeps the old pod until the new
#   one is ready, and the new one stays Pending unless a node is spare. Percentages round down, so
#   the default of 25% is 0 up to three replicas. A DaemonSet with maxSurge, and a pod pinned to
#   its node, stall on any cluster.
# custom:
#   each: [rollouts]
#   severity: error
#   symptom: >-
#     UPGRADE FAILED: context deadline exceeded; didn't have free ports for the requested pod
#     ports
#   fix: >-
#     Set maxUnavailable to 1 in the update strategy, so that an old pod makes room for the new one.
#   evidence: proved
package chartguard.rules.rollout["host-port"]

import data.chartguard.lib.say
import data.chartguard.lib.surge

report contains {
	"object": rollout.object,
	"path": port.path,
	"severity": surge.severity(rollout),
	"message": sprintf("%s holds host port %d%s and keeps the old pod until the new one is ready, so %s", [say.name(rollout.object), port.port, through(port), surge.stalls(rollout)]),
	"assumes": surge.assumes(rollout),
	"symptom": concat("; ", [surge.symptom(rollout), "node(s) didn't have free ports for the requested pod ports"]),
	"fix": surge.fix(rollout),
	"knob": surge.knob,
	"future": surge.is_future(rollout),
} if {
	some rollout in input.rollouts
	surge.at_risk(rollout)
	port := rollout.held_ports[0]
}

through(port) := " through hostNetwork" if port.host_network

else := ""
