# METADATA
# title: A Service targets a port name that no container has
# description: >-
#   A targetPort that is a name is looked up among the ports that the selected pods declare. If
#   none has it, the Service has no endpoint for that port, and connections are refused. A number
#   need not be declared.
# custom:
#   severity: warning
#   fix: Declare the port under that name, or target its number.
#   evidence: proved
package chartguard.rules.service["target-port"]

import data.chartguard.lib.say

report contains {
	"object": service.object,
	"path": port.path,
	"key": port.target_name,
	"message": sprintf("port %d of %s leads nowhere: no container of %s declares a port named %q", [port.port, say.name(service.object), say.name(backend.object), port.target_name]),
	"related": [{"object": backend.object, "note": "is selected"}],
} if {
	some service in input.services
	backend := service.backends[0]
	some port in service.ports
	port.target_name != ""
	every selected in service.backends {
		not selected.injected
		not port.target_name in selected.port_names
	}
}
