# METADATA
# title: A claim that only one pod or node may mount stalls the rollout
# description: >-
#   A rolling update whose maxUnavailable resolves to 0 keeps the old pod, and its volume, until
#   the new pod is ready. A ReadWriteOncePod claim then blocks the new pod on any cluster. A
#   ReadWriteOnce claim does so whenever the new pod lands on another node, which is a warning on
#   a cluster with several nodes and a note on one of unknown size.
# custom:
#   each: [rollouts]
#   severity: error
#   symptom: >-
#     UPGRADE FAILED: context deadline exceeded; Multi-Attach error for volume
#   fix: >-
#     Set maxSurge to 0 and maxUnavailable to 1 in the update strategy.
#   evidence: proved
package chartguard.rules.rollout["exclusive-claim"]

import data.chartguard.lib.say
import data.chartguard.lib.surge

report contains {
	"object": rollout.object,
	"path": mounted.path,
	"key": mounted.mode,
	"severity": severity(rollout, mounted.mode),
	"message": sprintf("%s keeps the old pod, which mounts the %s claim %q, until the new one is ready, so %s", [say.name(rollout.object), mounted.mode, mounted.claim.name, stalls(rollout, mounted.mode)]),
	"assumes": [assumption | mounted.mode == "ReadWriteOnce"],
	"symptom": surge.symptom(rollout),
	"related": [{"object": mounted.claim, "note": concat(" ", ["is", mounted.mode])}],
	"knob": surge.knob,
	"future": surge.is_future(rollout),
} if {
	some rollout in input.rollouts
	rollout.object.kind == "Deployment"
	surge.at_risk(rollout)
	some mounted in rollout.claims
}

assumption := "a volume that attaches to one node at a time" if input.cluster.nodes > 0

else := "a volume that attaches to one node at a time, on a cluster with several nodes (set the number with --nodes)"

severity(rollout, "ReadWriteOncePod") := surge.certain(rollout)

severity(rollout, "ReadWriteOnce") := by_nodes if not rollout.pinned

by_nodes := "note" if input.cluster.nodes == 0

by_nodes := "warning" if input.cluster.nodes > 1

stalls(rollout, "ReadWriteOncePod") := surge.stalls(rollout)

stalls(rollout, "ReadWriteOnce") := concat(" ", [surge.stalls(rollout), "if the new pod lands on another node"])
