# METADATA
# title: A webhook's Service is missing or has no pod
# description: >-
#   A webhook with failurePolicy Fail whose Service is missing, lacks the port or selects no pod
#   makes every matching write in the cluster fail, for as long as its configuration exists.
# custom:
#   each: [webhooks]
#   absence: namespace
#   severity: warning
#   symptom: >-
#     failed calling webhook: no endpoints available for service
#   fix: >-
#     Put the webhook's configuration under the same `if` as its Service and its workload, and set
#     clientConfig.service to that Service's name and port. The Service's selector must match the
#     pods.
#   evidence: proved
package chartguard.rules.webhook["no-backend"]

report contains {
	"object": webhook.object,
	"path": array.concat(webhook.path, ["clientConfig", "service", "name"]),
	"message": sprintf("every write to %s will fail: webhook %q calls Service %q, which %s", [concat(", ", array.slice(webhook.resources, 0, 6)), webhook.name, webhook.service, lack[webhook.backend]]),
	"assumes": ["nothing outside the checked releases supplies it"],
} if {
	some webhook in input.webhooks
	webhook.fails_closed
	count(webhook.resources) > 0
}

lack := {
	"no-service": "the chart does not create",
	"no-port": "does not have the port that it calls",
	"no-pods": "has no pod behind it",
}
