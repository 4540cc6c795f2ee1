# METADATA
# title: An object is applied before the webhook that intercepts it can answer
# description: >-
#   The API server sends each matching write to the webhook's Service, and with failurePolicy Fail,
#   the default, refuses it while that Service has no ready pod. Helm applies a release's objects
#   without a pause, and without --wait it returns at once. Even with --wait, Helm 3 does not wait
#   for a server with one replica and maxUnavailable 1. For a chart on its own, a note says which
#   writes of built-in kinds fail until its server is ready.
# custom:
#   each: [admissions, webhooks]
#   severity: error
#   symptom: >-
#     failed calling webhook: no endpoints available for service
#   fix: >-
#     Apply what the webhook intercepts only after its pods are ready.
#   evidence: proved
package chartguard.rules.webhook["not-ready"]

import data.chartguard.lib.order
import data.chartguard.lib.say

report contains {
	"object": admission.object,
	"path": ["kind"],
	"severity": severity(admission),
	"message": sprintf("the %s fails: webhook %q is called for %s %s", [admission.step.action, admission.webhook, subject(admission), moment(admission)]),
	"symptom": sprintf("failed calling webhook %q: no endpoints available for service %q", [admission.webhook, admission.service]),
	"assumes": assumes(admission),
	"fix": fix(admission),
	"related": [
		{"object": admission.configuration, "note": "intercepts it"},
		{"object": admission.server, "note": "answers the webhook"},
	],
	"key": concat("", [admission.server.release | is_between_releases(admission)]),
	"chart_wide": count([true | is_between_releases(admission)]) > 0,
} if {
	some admission in input.admissions
	admission.fails_closed
	admission.state != "uninstalled"
	not heals(admission)
}

report contains {
	"object": webhook.object,
	"path": webhook.path,
	"severity": "note",
	"message": sprintf("until %s is ready, webhook %q makes writes to %s fail", [say.name(server.object), webhook.name, concat(", ", array.slice(webhook.resources, 0, 6))]),
	"symptom": sprintf("failed calling webhook %q: no endpoints available for service %q", [webhook.name, webhook.service]),
	"fix": concat(" ", array.concat(
		["Deploy this release with --wait before any release that creates such objects."],
		[unawaited | server.gate.awaited == "none"; webhook.step.wait == "legacy"],
	)),
	"related": [{"object": server.object, "note": "answers the webhook"}],
} if {
	some webhook in input.webhooks
	webhook.alone
	webhook.broad
	webhook.fails_closed
	webhook.backend == "found"
	count(webhook.resources) > 0
	server := webhook.servers[0]
}

is_between_releases(admission) if {
	admission.step.tool != ""
	admission.server.release != admission.object.release
}

# The server starts whatever becomes of this object, so a later try finds it ready.
heals(admission) if {
	admission.step.retries
	admission.state != "not-applied"
	is_between_releases(admission)
}

# Argo CD leaves what it has applied in place. Flux may uninstall a failed release before it tries again.
heals(admission) if {
	admission.step.retries
	admission.step.tool == "argocd"
	admission.state != "not-applied"
}

unawaited := "Give the server more replicas than its maxUnavailable, or Helm 3's --wait waits for none of its pods."

subject(admission) := sprintf("the pods of %s", [say.name(admission.object)]) if admission.for_pods

else := say.name(admission.object)

moment(admission) := sprintf("before %s is applied", [say.name(admission.server)]) if admission.state == "not-applied"

else := sprintf("while %s restarts", [say.name(admission.server)]) if admission.state == "restarting"

else := sprintf("before %s is ready", [say.name(admission.server)])

severity(admission) := "error" if count(assumes(admission)) == 0

else := "warning"

assumes(admission) := array.flatten([race(admission), new_cluster(admission), ["the webhook's matchConditions hold" | admission.conditional]])

new_cluster(admission) := [] if admission.state == "restarting"

else := order.new_cluster(admission.step, admission.object, admission.server)

race(admission) := ["the two releases, which have no order, run at about the same time"] if admission.state == "unordered"

else := ["the old pod stops before the object is written"] if admission.state == "restarting"

else := ["the sync is not tried again"] if admission.step.deployer == "argocd"

else := [] if admission.state == "not-applied"

else := ["the next try fails too"] if admission.step.retries

else := ["the server takes longer to start than the steps between it and the object"] if admission.paused

else := []

fix(admission) := order.wait_for(admission.step, admission.server) if {
	admission.state == "unordered"
} else := "Give the webhook's server the RollingUpdate strategy with maxUnavailable 0, so that a pod stays ready." if {
	admission.state == "restarting"
} else := "Put the object into a later sync wave of the same Application, or give Applications a health check." if {
	admission.step.deployer == "argocd"
} else := "Apply the webhook's configuration as a regular object, after its server." if {
	admission.state == "not-applied"
} else := concat(" ", ["Make the object a post-install hook and deploy with --wait, or move it to a later release.", say.keep_first]) if {
	admission.object.phase == "regular"
	not admission.paused
} else := sprintf("Have Flux wait for %s: remove its disableWait, and give the Kustomization above it wait: true.", [order.unit(admission.server)]) if {
	admission.server_step.wait == "none"
	admission.step.tool == "flux"
} else := sprintf("Remove wait = false from %s.", [order.unit(admission.server)]) if {
	admission.server_step.wait == "none"
	admission.step.tool == "terraform"
} else := sprintf("Deploy the release %q with --wait.", [admission.server.release]) if {
	admission.server_step.wait == "none"
} else := unawaited
