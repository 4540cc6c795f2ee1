# METADATA
# title: Nothing answers a webhook
# description: >-
#   A webhook with failurePolicy Fail whose Service is missing, lacks the port or selects no pod
#   makes every matching write in the cluster fail, for as long as its configuration exists.
# custom:
#   each: [webhooks]
#   severity: warning
#   symptom: >-
#     failed calling webhook: no endpoints available for service
#   fix: >-
#     Render the webhook's configuration only together with its Service and its server, and make
#     their names, port and labels agree.
#   evidence: proved
package chartguard.rules.webhook["no-backend"]

report contains {
	"object": webhook.object,
	"path": array.concat(webhook.path, ["clientConfig", "service", "name"]),
	"message": sprintf("every write to %s will fail: webhook %q calls Service %q, which %s", [concat(", ", array.slice(webhook.resources, 0, 6)), webhook.name, webhook.service, lack[webhook.backend]]),
	"assumes": ["nothing outside the case supplies it"],
} if {
	some webhook in input.webhooks
	webhook.fails_closed
	count(webhook.resources) > 0
}

lack := {
	"no-service": "the chart does not make",
	"no-port": "does not have the port that it calls",
	"no-pods": "has no pod behind it",
}
