# METADATA
# title: A Job that is waited for has a container that never exits
# description: >-
#   A Job is complete only when all of its containers have ended. A proxy or a log shipper that
#   runs beside the task does not end by itself, so a hook, or --wait-for-jobs, times out although
#   the task succeeded. This is read from names, images and scripts, so it is a warning.
# custom:
#   severity: warning
#   symptom: >-
#     failed pre-install: timed out waiting for the condition
#   fix: >-
#     Move the container to initContainers with restartPolicy Always, which makes it a sidecar
#     that ends with the pod.
#   evidence: reasoned
package chartguard.rules.wait["endless-job"]

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": pod.object,
	"path": container.path,
	"key": container.name,
	"message": sprintf("%s: container %q of %s never exits", [stall.outcome(pod), container.name, say.name(pod.object)]),
	"symptom": stall.symptom(pod),
	"assumes": [reason(container, pod)],
} if {
	some pod in input.pods
	pod.restart_policy in {"Never", "OnFailure"}
	pod.gate.awaited != "none"
	awaits_end(pod)
	some container in pod.containers
	not container.init
}

awaits_end(pod) if pod.object.kind == "Job"

awaits_end(pod) if pod.object.phase != "regular"

reason(container, pod) := "its script runs for ever" if {
	regex.match(`(sleep (infinity|inf)|tail -f /dev/null)[\s;"']*$`, container.script)
} else := sprintf("%q is a server, and nothing tells it to stop", [container.image]) if {
	regex.match(server, concat(" ", [container.name, container.image]))
	not regex.match(`^(/\S*/)?(ba|a|da)?sh\b|--once|exit-after`, container.script)
	some task in pod.containers
	not task.init
	not regex.match(server, concat(" ", [task.name, task.image]))
	not stopped(pod)
}

server := `proxy|sidecar|envoy|pgbouncer|fluent|filebeat|promtail|vault-agent|otel|opentelemetry|jaeger-agent|exporter|tunnel`

stopped(pod) if pod.shares_pids

stopped(pod) if {
	some container in pod.containers
	regex.match(`quitquitquit|/shutdown|/quit|\bp?kill|scuttle|linkerd-await`, container.script)
}
