# METADATA
# title: A Service targets a port name that no container has
# description: >-
#   A targetPort that is a name is looked up among the ports that the selected pods declare. If
#   none has it with the same protocol, the Service has no endpoint for that port, and connections
#   are refused. A number need not be declared.
# custom:
#   each: [services]
#   severity: warning
#   fix: Give a containerPort the name in targetPort, or set targetPort to the port's number.
#   evidence: proved
package chartguard.rules.service["target-port"]

import data.chartguard.lib.say

report contains {
	"object": service.object,
	"path": port.path,
	"key": port.target_name,
	"message": sprintf("port %d of %s has no endpoint: no container of %s declares a port named %q", [port.port, say.name(service.object), say.name(backend.object), port.target_name]),
	"fix": say.one_of(sprintf("Declare the port %q in the container, or target one that it has", [port.target_name]), backend.port_names),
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

report contains {
	"object": service.object,
	"path": port.path,
	"key": port.target_name,
	"message": sprintf("port %d of %s has no endpoint: it is %s, and the port %q of %s is %s", [port.port, say.name(service.object), port.protocol, port.target_name, say.name(declared[0].object), declared[0].protocol]),
	"fix": "Give the Service's port and the container's the same protocol. Without one, a port is TCP.",
	"related": [{"object": declared[0].object, "note": "is selected"}],
} if {
	some service in input.services
	some port in service.ports
	port.target_name != ""
	service.backends[_].port_protocols[_] != port.protocol
	declared := [{"object": backend.object, "protocol": backend.port_protocols[i]} |
		some backend in service.backends
		some i, name in backend.port_names
		name == port.target_name
	]
	not port.protocol in {named.protocol | some named in declared}
}
