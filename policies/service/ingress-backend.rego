# METADATA
# title: An Ingress misses the Service that it was meant for
# description: >-
#   Nothing checks an Ingress's backend when it is applied, and the controller then answers its
#   requests with an error. A Service may come from elsewhere, so this rule speaks only if the
#   release's own Service lacks the port, or if the chart builds a name that nothing supplies and has
#   a Service with that port and a similar name.
# custom:
#   each: [dead_ends]
#   severity: warning
#   fix: Build the backend and the Service from the same name and port.
#   evidence: reasoned
package chartguard.rules.service["ingress-backend"]

import data.chartguard.lib.say

report contains {
	"object": end.object,
	"path": end.path,
	"message": sprintf("%s leads nowhere: %s has no port %s", [say.name(end.object), say.name(end.service), end.port]),
	"related": [{"object": end.service, "note": "lacks the port"}],
} if {
	some end in input.dead_ends
	end.name == end.service.name
}

report contains {
	"object": end.object,
	"path": end.path,
	"message": sprintf("%s leads nowhere: it names the Service %q, and the chart makes %q", [say.name(end.object), end.name, end.service.name]),
	"assumes": ["nothing else makes that Service"],
	"related": [{"object": end.service, "note": "has the port and a similar name"}],
	# A toggle may switch the Service off for one that the user brings.
	"declared_only": true,
} if {
	some end in input.dead_ends
	end.name != end.service.name
}
