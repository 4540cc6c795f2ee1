# METADATA
# title: A nodePort is outside the usual range
# description: >-
#   The API server gives out node ports only from its range, which is 30000 to 32767 unless the
#   cluster was set up with another. It refuses a Service that asks for any other.
# custom:
#   each: [services]
#   severity: warning
#   symptom: provided port is not in the valid range
#   fix: Choose a nodePort from 30000 to 32767, or leave it out so that the cluster chooses.
#   evidence: proved
package chartguard.rules.service["node-port-range"]

import data.chartguard.lib.say

report contains {
	"object": service.object,
	"path": port.path,
	"message": sprintf("%s: %s asks for the nodePort %d, which is outside the cluster's range", [say.refused(service.step), say.name(service.object), port.port]),
	"assumes": ["the API server has the default --service-node-port-range, 30000-32767"],
} if {
	some service in input.services
	some port in service.node_ports
	outside(port.port)
}

outside(port) if port < 30000

outside(port) if port > 32767
