# METADATA
# title: A Service targets another port than its pods declare
# description: >-
#   A number in targetPort need not be declared, so nothing refuses a wrong one. This is reported if
#   the pods declare and probe one port, the Service leads only to another, and nothing in the pods
#   or the chart's ConfigMaps has that number.
# custom:
#   reads: [objects]
#   kinds: [Service, Deployment, StatefulSet, DaemonSet, ConfigMap]
#   only_with: [Service]
#   absence: namespace
#   severity: warning
#   fix: >-
#     Give the containerPort a name, and write that name as the targetPort.
package chartguard.rules.service["other-port"]

import data.chartguard.lib.pod
import data.chartguard.lib.say

report contains {
	"object": service.object,
	"path": ["spec", "ports", 0, "targetPort"],
	"message": sprintf("%s sends its requests to the port %d, and the pods of %s listen on %v", [say.name(service.object), target, say.name(server.object), declared[0]]),
	"assumes": ["the program listens only on the port that its container declares"],
	"related": [{"object": server.object, "note": "is selected"}],
} if {
	some service in input.objects
	service.object.kind == "Service"
	service.step.declared
	count(service.body.spec.ports) == 1
	some offered in service.body.spec.ports
	not is_string(object.get(offered, "targetPort", 0))
	target := object.get(offered, "targetPort", offered.port)
	is_number(target)
	not service.body.spec.clusterIP == "None"
	label := min({[name, value] | some name, value in service.body.spec.selector})
	servers := [item | some index in by_label[label]; item := input.objects[index]; pod.is_selected_by(item, service)]
	count(servers) == 1
	server := servers[0]
	declared := [port.containerPort | some container in pod.containers(server); some port in container.body.ports]
	count(declared) == 1
	declared[0] != target
	has_probe(server)
	not is_mentioned(target, server)
}

has_probe(server) if {
	some container in pod.containers(server)
	some type in ["readinessProbe", "livenessProbe"]
	container.body[type][_].port
}

# by_label holds the places of the workloads whose pods have each label. As a complete rule, it is worked out only once.
by_label := with_label

with_label[[name, value]] contains index if {
	some index, item in input.objects
	some name, value in pod.template(item).metadata.labels
}

is_mentioned(number, server) if contains(json.marshal(server.body), format_int(number, 10))

is_mentioned(number, _) if {
	some item in input.objects
	some text in item.body.data
	contains(text, format_int(number, 10))
	regex.match(sprintf(`\b%d\b`, [number]), text)
}
