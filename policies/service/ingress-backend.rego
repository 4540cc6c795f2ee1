# METADATA
# title: An Ingress's backend does not match the chart's Service
# description: >-
#   Nothing checks an Ingress's backend when it is applied, and the controller then answers its
#   requests with an error. A Service may come from elsewhere, so this is reported only if the
#   release's own Service lacks the port, or if the chart builds a name that no Service has, and has
#   a Service with that port and a similar name.
# custom:
#   each: [dead_ends]
#   absence: namespace
#   severity: warning
#   fix: >-
#     Set the backend's service.name and service.port to the Service's metadata.name and one of its
#     ports.
#   evidence: reasoned
package chartguard.rules.service["ingress-backend"]

import data.chartguard.lib.say

report contains {
	"object": end.object,
	"path": end.path,
	"message": sprintf("%s has no working backend: %s has no port %s", [say.name(end.object), say.name(end.service), end.port]),
	"related": [{"object": end.service, "note": "lacks the port"}],
} if {
	some end in input.dead_ends
	end.name == end.service.name
}

report contains {
	"object": end.object,
	"path": end.path,
	"message": sprintf("%s has no working backend: it names the Service %q, and the chart creates %q", [say.name(end.object), end.name, end.service.name]),
	"assumes": ["nothing else creates that Service"],
	"related": [{"object": end.service, "note": "has the port and a similar name"}],
	# A toggle may switch the Service off for one that the user brings.
	"declared_only": true,
} if {
	some end in input.dead_ends
	end.name != end.service.name
}
