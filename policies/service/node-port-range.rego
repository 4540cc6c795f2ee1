# METADATA
# title: A nodePort is outside the usual range
# description: >-
#   The API server gives out node ports only from its range, which is 30000 to 32767 unless the
#   cluster was set up with another. It refuses a Service that asks for any other.
# custom:
#   each: [objects]
#   kinds: [Service]
#   severity: warning
#   symptom: provided port is not in the valid range
#   fix: >-
#     Choose a nodePort from 30000 to 32767.
#   evidence: proved
package chartguard.rules.service["node-port-range"]

import data.chartguard.lib.say

report contains {
	"object": item.object,
	"path": ["spec", "ports", index, "nodePort"],
	"message": sprintf("%s: %s asks for the nodePort %d, which is outside the cluster's range", [say.refused(item.step), say.name(item.object), port.nodePort]),
	"assumes": ["the API server has the default --service-node-port-range, 30000-32767"],
} if {
	some item in input.objects
	item.step.declared
	item.body.spec.type in {"NodePort", "LoadBalancer"}
	some index, port in item.body.spec.ports
	is_number(port.nodePort)
	port.nodePort > 0
	outside(port.nodePort)
}

outside(port) if port < 30000

outside(port) if port > 32767
