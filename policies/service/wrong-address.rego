# METADATA
# title: A container is given a Service's name with a port that it lacks
# description: >-
#   A Service forwards only the ports that it lists. An address in a variable that names one of the
#   release's Services with another port gets no answer. A headless Service forwards nothing, so any
#   port goes.
# custom:
#   reads: [objects]
#   kinds: [Service, Deployment, StatefulSet, DaemonSet, Job, CronJob]
#   only_with: [Service]
#   severity: note
#   fix: >-
#     Build the address from the value that gives the Service its port.
package chartguard.rules.service["wrong-address"]

import data.chartguard.lib.pod
import data.chartguard.lib.say

report contains {
	"object": item.object,
	"path": array.concat(container.path, ["env", index, "value"]),
	"key": service.object.name,
	"also_latent": true,
	"message": sprintf("%s of %s names the port %s of %s, which has no such port", [variable.name, say.name(item.object), address[4], say.name(service.object)]),
	"fix": say.one_of("Use one of its ports", ports),
	"related": [{"object": service.object, "note": "lacks it"}],
} if {
	some item in input.objects
	item.step.declared
	some container in pod.containers(item)
	some index, variable in container.body.env
	regex.match(`tps?://|[.]svc`, variable.value)
	some address in regex.find_all_string_submatch_n(`(?:^|://|@)([a-z0-9-]+)(\.([a-z0-9-]+)\.svc[a-z.]*)?:(\d+)(?:$|/)`, variable.value, 1)
	some service in input.objects
	service.object.kind == "Service"
	service.object.name == address[1]
	address[3] in {"", service.object.namespace}
	pod.are_applied_together(item, service)
	service.object.namespace == item.object.namespace
	not service.body.spec.clusterIP == "None"
	not service.body.spec.type == "ExternalName"
	ports := {format_int(port.port, 10) | some port in service.body.spec.ports}
	not address[4] in ports
}
