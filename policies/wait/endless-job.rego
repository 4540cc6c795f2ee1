# METADATA
# title: A Job that is waited for has a container that never exits
# description: >-
#   A Job is complete only when all of its containers have ended. A proxy or a log shipper that
#   runs beside the task does not end by itself, so a hook, or --wait-for-jobs, times out although
#   the task succeeded. The same goes for a sidecar that the pod asks Istio, Linkerd, Dapr or Vault
#   to inject. This is read from names, images, scripts and annotations, so it is a warning. A
#   hook Pod without a restartPolicy is restarted for ever, which is an error.
# custom:
#   each: [pods]
#   severity: error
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
	"severity": "warning",
	"message": sprintf("%s: container %q of %s never exits", [stall.outcome(pod), container.name, say.name(pod.object)]),
	"symptom": stall.symptom(pod),
	"assumes": [reason(container, pod)],
	"fix": fix(container),
} if {
	some pod in input.pods
	awaits_end(pod)
	some container in pod.containers
	not container.init
}

report contains {
	"object": pod.object,
	"path": mark.path,
	"key": mark.key,
	"severity": "warning",
	"message": sprintf("%s: %s asks for a sidecar with %s, and that never exits", [stall.outcome(pod), say.name(pod.object), mark.key]),
	"symptom": stall.symptom(pod),
	"assumes": ["the injector adds an ordinary container, and not a native sidecar"],
	"fix": sprintf("Set the pod's annotation %s to \"true\", or turn the injection off for it.", [cure]),
} if {
	some pod in input.pods
	awaits_end(pod)
	some mark in pod.injection
	mark.value in {"true", "enabled"}
	cure := injectors[mark.key]
	not ends_with_pod(pod)
	not stopped(pod)
}

report contains {
	"object": pod.object,
	"path": ["spec", "restartPolicy"],
	"severity": say.grade(pod.step),
	"message": sprintf("%s: %s has the restartPolicy Always, and so never ends", [stall.outcome(pod), say.name(pod.object)]),
	"symptom": stall.symptom(pod),
	"fix": "Set restartPolicy to Never.",
} if {
	some pod in input.pods
	pod.object.kind == "Pod"
	pod.object.phase != "regular"
	pod.step.deployer == "helm"
	pod.restart_policy in {"", "Always"}
}

# For each annotation or label that injects a sidecar, the annotation that lets the pod end.
injectors := {
	"sidecar.istio.io/inject": "sidecar.istio.io/nativeSidecar",
	"linkerd.io/inject": "config.linkerd.io/proxy-enable-native-sidecar",
	"dapr.io/enabled": "dapr.io/enable-native-sidecar",
	"vault.hashicorp.com/agent-inject": "vault.hashicorp.com/agent-pre-populate-only",
}

ends_with_pod(pod) if {
	some mark in pod.injection
	mark.value == "true"
	regex.match(`(?i)native-?sidecar$|pre-populate-only$`, mark.key)
}

awaits_end(pod) if {
	pod.restart_policy in {"Never", "OnFailure"}
	pod.gate.awaited != "none"
	job_or_hook(pod.object)
}

job_or_hook(ref) if ref.kind == "Job"

job_or_hook(ref) if ref.phase != "regular"

fix(container) := "Let the script end when its work is done." if container.endless

else := ""

reason(container, pod) := "its script runs for ever" if {
	container.endless
} else := sprintf("%q is a server, and nothing tells it to stop", [container.image]) if {
	regex.match(server, container.image)
	not regex.match(`^(/\S*/)?(ba|a|da)?sh\b|--once|exit-after`, container.script)
	some task in pod.containers
	not task.init
	not regex.match(server, task.image)
	not stopped(pod)
}

server := `proxy|sidecar|envoy|pgbouncer|fluent|filebeat|promtail|vault-agent|otel|opentelemetry|jaeger-agent|exporter|tunnel`

stopped(pod) if pod.shares_pids

stopped(pod) if {
	some container in pod.containers
	regex.match(`quitquitquit|/shutdown|/quit|\bp?kill|scuttle|linkerd-await`, container.script)
}
