# METADATA
# title: A probe uses a port on which the container does not listen
# description: >-
#   The kubelet looks a probe's port name up among the ports of the probe's own container, and a
#   probe whose name is not there never passes. A port number need not be declared, but one that is
#   the Service's port, while the Service forwards to another, is almost surely the wrong one. A
#   liveness probe does not delay --wait.
# custom:
#   each: [pods]
#   severity: error
#   symptom: context deadline exceeded
#   fix: Set the probe's port to the name or the containerPort of one of its own container's ports.
#   evidence: reasoned
package chartguard.rules.wait["probe-port"]

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": pod.object,
	"path": probe.path,
	"key": container.name,
	"severity": say.grade(pod.step),
	"message": sprintf("%s: the %s of container %q in %s names the port %q, which the container does not declare", [stall.outcome(pod), probe.type, container.name, say.name(pod.object), probe.port_name]),
	"symptom": stall.symptom(pod),
	"fix": say.one_of("Name one of the container's ports", {port.name | some port in container.ports}),
} if {
	some pod in input.pods
	some container in pod.containers
	some probe in container.probes
	probe.port_name != ""
	holds_readiness(pod, probe)
	not probe.port_name in {port.name | some port in container.ports}
}

report contains {
	"object": pod.object,
	"path": probe.path,
	"key": container.name,
	"severity": "warning",
	"message": sprintf("%s: the %s of container %q in %s uses port %d, which is the Service's port and not the container's", [stall.outcome(pod), probe.type, container.name, say.name(pod.object), probe.port]),
	"symptom": stall.symptom(pod),
	"assumes": [sprintf("nothing in the pod listens on %d", [probe.port])],
} if {
	some pod in input.pods
	some offered in pod.service_ports
	offered.port != offered.target
	some container in pod.containers
	some probe in container.probes
	probe.port == offered.port
	object.get(probe, "host", "") == ""
	holds_readiness(pod, probe)
	not probe.port in container.numbers
	not probe.port in {port.number | some any_container in pod.containers; some port in any_container.ports}
	not probe.port in {port.target | some port in pod.service_ports}
	some declared in container.ports
	forwards_to(offered, declared)
}

# The kubelet counts a probe that it cannot make as neither failed nor passed.
report contains {
	"object": pod.object,
	"path": probe.path,
	"key": concat(" ", [container.name, probe.type]),
	"severity": "warning",
	"message": sprintf("the livenessProbe of container %q in %s never runs: it names the port %q, which the container does not declare", [container.name, say.name(pod.object), probe.port_name]),
	"symptom": "Liveness probe errored",
	"fix": say.one_of("Name one of the container's ports", names),
} if {
	some pod in input.pods
	some container in pod.containers
	some probe in container.probes
	probe.type == "livenessProbe"
	probe.port_name != ""
	pod.step.declared
	names := {port.name | some port in container.ports}
	not probe.port_name in names
	not probe.port_name in {other.port_name | some other in container.probes; holds_readiness(pod, other)}
}

holds_readiness(pod, probe) if {
	pod.starts
	probe.type != "livenessProbe"
	not pod.restart_policy in {"Never", "OnFailure"}
}

forwards_to(offered, declared) if offered.target == declared.number

forwards_to(offered, declared) if {
	declared.name != ""
	offered.target_name == declared.name
}
