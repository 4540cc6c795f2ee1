# METADATA
# title: A script waits for a Service that it cannot reach
# description: >-
#   A Service passes on only the ports that it lists. Once a NetworkPolicy selects a pod, only
#   what some policy allows gets in or out, DNS and the API server included. A hook's pods often
#   lack the label that the chart's own policy asks for.
# custom:
#   each: [needs]
#   severity: warning
#   symptom: context deadline exceeded
#   fix: >-
#     Give the pods the labels that the policy admits, or add a rule for them and for the
#     container's port. An egress policy must also allow port 53.
#   evidence: reasoned
package chartguard.rules.wait.unreachable

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": need.object,
	"path": need.path,
	"key": need.state,
	"message": sprintf("%s: %s needs %s, %s", [stall.outcome(need), say.name(need.object), say.name(need), problem(need)]),
	"symptom": stall.symptom(need),
	"assumes": array.concat(stall.inferred(need, need), ["the cluster enforces NetworkPolicies, and no other allows it" | need.state == "blocked"]),
	"fix": fix(need),
	"related": [{"object": other, "note": "is in the way"} | some other in need.provider],
} if {
	some need in input.needs
}

problem(need) := sprintf("which has no port %s", [need.detail]) if need.state == "no-port"

else := sprintf("and %s does not let it through", [say.name(need.provider[0])]) if {
	need.state == "blocked"
}

fix(need) := "Connect to the Service's port, not to its targetPort, and take both from one value." if need.state == "no-port"

else := ""
