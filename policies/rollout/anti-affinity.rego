# METADATA
# title: Required anti-affinity stalls the rollout
# description: >-
#   Pods with a required anti-affinity to their own labels, by host name, cannot share a node with
#   the pods that they replace. If maxUnavailable resolves to 0, as the default does up to three
#   replicas, the new pod stays Pending unless a node is spare. An anti-affinity by zone needs a
#   spare zone.
# custom:
#   each: [rollouts]
#   severity: error
#   symptom: >-
#     UPGRADE FAILED: context deadline exceeded; didn't match pod anti-affinity rules
#   fix: >-
#     Set maxUnavailable to 1 in the update strategy, so that an old pod makes room for the new one.
#   evidence: proved
package chartguard.rules.rollout["anti-affinity"]

import data.chartguard.lib.say
import data.chartguard.lib.surge

report contains {
	"object": rollout.object,
	"path": terms[0].path,
	"severity": severity(rollout),
	"message": sprintf("%s needs a separate node for each pod and keeps the old pod until the new one is ready, so %s", [say.name(rollout.object), surge.stalls(rollout)]),
	"assumes": surge.assumes(rollout),
	# Whoever opts into it knows that each pod takes a node.
	"declared_only": count(surge.assumes(rollout)) > 0,
	"symptom": symptom(rollout),
	"fix": surge.fix(rollout),
	"knob": surge.knob,
	"future": surge.is_future(rollout),
} if {
	some rollout in input.rollouts
	surge.at_risk(rollout)

	# With a host port as well, the cause and the cure are those of that rule.
	count(rollout.held_ports) == 0
	terms := [term | some term in rollout.anti_affinity; not term.per_revision]
}

report contains {
	"object": rollout.object,
	"path": terms[0].path,
	"severity": "warning",
	"declared_only": true,
	"message": sprintf("%s needs a separate zone for each of its %d pods and keeps the old pod until the new one is ready, so %s", [say.name(rollout.object), rollout.replicas, surge.stalls(rollout)]),
	"assumes": [sprintf("the cluster has no more than %d zones", [rollout.replicas])],
	"symptom": symptom(rollout),
	"fix": surge.fix(rollout),
	"knob": surge.knob,
	"future": surge.is_future(rollout),
} if {
	some rollout in input.rollouts
	surge.at_risk(rollout)

	# Most regions have three zones, so with fewer replicas one is likely to be spare.
	rollout.replicas >= 3
	terms := [term | some term in rollout.zone_anti_affinity; not term.per_revision]
}

# One pod finds a spare node on every cluster that has two.
severity(rollout) := "note" if {
	rollout.replicas == 1
	count(surge.assumes(rollout)) > 0
	input.cluster.nodes == 0
} else := surge.severity(rollout)

symptom(rollout) := concat("; ", [surge.symptom(rollout), "node(s) didn't match pod anti-affinity rules"])
