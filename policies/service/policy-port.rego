# METADATA
# title: A NetworkPolicy allows a Service's port in place of the pod's
# description: >-
#   A policy sees a connection after the Service has changed its port to the targetPort. A rule with
#   the Service's own number lets nothing through.
# custom:
#   reads: [objects]
#   kinds: [NetworkPolicy, Service]
#   only_with: [NetworkPolicy]
#   severity: warning
#   fix: >-
#     Allow the Service's targetPort.
package chartguard.rules.service["policy-port"]

import data.chartguard.lib.pod
import data.chartguard.lib.say

report contains {
	"object": policy.object,
	"path": ["spec", "ingress", index, "ports", at, "port"],
	"message": sprintf("%s allows the port %d, and so blocks %s, which sends that to the pods' port %d", [say.name(policy.object), port.port, say.name(service.object), port.targetPort]),
	"related": [{"object": service.object, "note": "changes the port"}],
} if {
	some policy in input.objects
	policy.object.kind == "NetworkPolicy"
	policy.step.declared
	some index, rule in policy.body.spec.ingress
	some at, allowed in rule.ports
	some service in input.objects
	some port in service.body.spec.ports
	port.port == allowed.port
	is_number(port.targetPort)
	port.targetPort != port.port
	pod.are_applied_together(policy, service)
	count(policy.body.spec.podSelector.matchLabels) > 0
	object.subset(service.body.spec.selector, policy.body.spec.podSelector.matchLabels)
	not may_allow(policy, port.targetPort)
}

may_allow(policy, number) if {
	some other in input.objects
	other.object.release == policy.object.release
	some rule in other.body.spec.ingress
	some allowed in rule.ports
	true in {allowed.port == number, is_string(allowed.port), object.get(allowed, "endPort", 0) >= number}
}
