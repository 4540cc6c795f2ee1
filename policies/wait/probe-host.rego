# METADATA
# title: A probe is aimed at the loopback address
# description: >-
#   The kubelet makes a probe's connection from the node, so 127.0.0.1 and localhost are the
#   node's own unless the pod is on the host network. The probe then never reaches the container.
# custom:
#   each: [pods]
#   severity: error
#   symptom: context deadline exceeded
#   fix: >-
#     Remove the probe's host, and have the container listen on the pod's address. For a port that
#     must stay private, use an exec probe.
#   evidence: reasoned
package chartguard.rules.wait["probe-host"]

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": pod.object,
	"path": array.concat(array.slice(probe.path, 0, count(probe.path) - 1), ["host"]),
	"key": container.name,
	"severity": severity(pod, probe),
	"message": sprintf("%s: the %s of container %q in %s goes to %s, which is the node and not the pod", [outcome(pod, probe), probe.type, container.name, say.name(pod.object), probe.host]),
	"symptom": stall.symptom(pod),
} if {
	some pod in input.pods
	pod.starts
	not pod.host_network
	some container in pod.containers
	some probe in container.probes
	probe.host != ""
	regex.match(`^(localhost|127\.[\d.]+|::1)$`, probe.host)
}

severity(_, probe) := "warning" if {
	probe.type == "livenessProbe"
}

severity(pod, probe) := say.grade(pod.step) if {
	probe.type != "livenessProbe"
}

outcome(pod, probe) := "the container is restarted again and again" if {
	probe.type == "livenessProbe"
} else := stall.outcome(pod)
