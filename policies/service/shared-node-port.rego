# METADATA
# title: Two Services ask for one nodePort
# description: >-
#   A node port belongs to one Service in the whole cluster, whatever the namespace or the
#   protocol, and the API server refuses the second. Helm removes an old Service only after it has
#   made the new ones, so renaming a Service with a fixed nodePort fails too.
# custom:
#   each: [services]
#   severity: error
#   symptom: provided port is already allocated
#   fix: Give each Service a nodePort of its own, or leave it out so that the cluster chooses.
#   evidence: proved
package chartguard.rules.service["shared-node-port"]

import data.chartguard.lib.say

report contains {
	"object": service.object,
	"path": port.path,
	"severity": say.grade(service.step),
	"message": sprintf("%s: %s asks for the nodePort %d, which %s holds", [say.refused(service.step), say.name(service.object), port.port, say.name(holder)]),
	"related": [{"object": holder, "note": "has the port first"}],
} if {
	some service in input.services
	some port in service.node_ports
	holder := port.holders[0]
}
