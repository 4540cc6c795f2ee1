# METADATA
# description: Helpers for the rules about an old and a new pod that cannot run on one node.
package chartguard.lib.surge

# A rollout is at risk if its new pod must be ready first, and this step or the next change replaces pods.
at_risk(rollout) if {
	rollout.surges
	rollout.changed
}

at_risk(rollout) if {
	rollout.surges
	rollout.last
}

# A surge of a DaemonSet or of a pinned pod needs the very node that the old pod is on.
no_room(rollout) if rollout.object.kind == "DaemonSet"

no_room(rollout) if rollout.pinned

no_room(rollout) if input.cluster.nodes == rollout.replicas

# Undefined if a node is spare, or if there are too few even for the install.
severity(rollout) := certain(rollout) if no_room(rollout)

else := "warning" if input.cluster.nodes == 0

certain(rollout) := "error" if rollout.changed

else := "warning"

assumes(rollout) := [] if no_room(rollout)

else := ["no node is spare (say how many there are with --nodes)"]

is_future(rollout) := false if rollout.changed

else := true

stalls(rollout) := "the upgrade stalls" if rollout.changed

else := "the next change to its pods stalls"

symptom(rollout) := "UPGRADE FAILED: context deadline exceeded" if {
	rollout.step.deployer == "helm"
	rollout.step.wait != "none"
} else := "the new pod stays Pending"

fix(rollout) := "Set maxSurge to 0 and maxUnavailable to 1 in the update strategy." if rollout.object.kind == "DaemonSet"

# With one replica, maxUnavailable 1 makes Helm 3 wait for no pod, and the webhook would be called too early.
else := concat(" ", ["Use the Recreate strategy. With maxUnavailable 1, Helm 3's --wait would not wait for this webhook's only pod.", before_recreate]) if {
	rollout.serves_webhook
	rollout.replicas == 1
} else := "Set maxUnavailable to 1 in the update strategy, so that an old pod makes room for the new one."

# See rollout/to-recreate.
before_recreate := "A release that Helm 4 has installed first needs one upgrade that sets strategy.rollingUpdate explicitly."

knob := "(?i)strategy$"
