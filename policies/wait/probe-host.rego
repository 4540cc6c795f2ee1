# METADATA
# title: A probe is aimed at the loopback address
# description: >-
#   The kubelet makes a probe's connection from the node, so 127.0.0.1 and localhost are the
#   node's own unless the pod is on the host network. The probe then never reaches the container.
# custom:
#   each: [objects]
#   kinds: [Deployment, StatefulSet, DaemonSet, Job, CronJob, Pod]
#   severity: error
#   symptom: context deadline exceeded
#   fix: >-
#     Remove the probe's host, and have the container listen on the pod's address. For a port that
#     must stay private, use an exec probe.
#   evidence: reasoned
package chartguard.rules.wait["probe-host"]

import data.chartguard.lib.pod
import data.chartguard.lib.say

report contains {
	"object": item.object,
	"path": array.concat(container.path, [type, handler, "host"]),
	"key": container.body.name,
	"severity": severity(item, type),
	"message": sprintf("%s: the %s of container %q in %s goes to %s, which is the node and not the pod", [outcome(type), type, container.body.name, say.name(item.object), host]),
} if {
	some item in input.objects
	item.step.declared
	item.object.kind != "CronJob"
	not item.body.spec.replicas == 0
	some container in pod.containers(item)
	some type in ["readinessProbe", "startupProbe", "livenessProbe"]
	some handler, action in container.body[type]
	host := action.host
	regex.match(`^(localhost|127\.[\d.]+|::1)$`, host)
	spec := pod.template(item).spec
	not spec.hostNetwork == true
}

severity(_, "livenessProbe") := "warning"

severity(item, type) := say.grade(item.step) if type != "livenessProbe"

outcome(type) := "the container is restarted again and again" if type == "livenessProbe"

else := "the pods never get ready"
