# METADATA
# title: A webhook intercepts the pods that serve it
# description: >-
#   A webhook with failurePolicy Fail that matches its own server's pods lets none be created
#   while none is running. On an install that is a race between the first pod and the webhook's
#   registration. It is certain if the webhook is registered first, at an upgrade with the
#   Recreate strategy, and whenever the last pod is lost.
# custom:
#   each: [webhooks]
#   severity: error
#   symptom: >-
#     context deadline exceeded; FailedCreate: failed calling webhook
#   fix: >-
#     Add a namespaceSelector or an objectSelector to the webhook that excludes the pods of its own
#     server.
#   evidence: proved
package chartguard.rules.webhook["own-pods"]

import data.chartguard.lib.say

report contains {
	"object": webhook.object,
	"path": webhook.path,
	"severity": severity(webhook, server),
	"message": sprintf("webhook %q intercepts the pods of %s, which serve it, so none can start while none runs", [webhook.name, say.name(server.object)]),
	"assumes": assumes(webhook, server),
	"steps": [
		sprintf("a pod of %s waits for the answer of webhook %q", [say.name(server.object), webhook.name]),
		sprintf("webhook %q waits for a ready pod behind Service %q", [webhook.name, webhook.service]),
	],
	"related": [{"object": server.object, "note": "answers the webhook"}],
} if {
	some webhook in input.webhooks
	webhook.fails_closed
	every other in webhook.servers {
		other.intercepted
	}
	some server in webhook.servers
}

assumes(webhook, server) := array.concat(
	["the webhook is registered before the first pod is created, or the last pod is lost later" | not server.after_webhook],
	["the webhook's matchConditions hold" | webhook.conditional],
)

severity(webhook, server) := "error" if count(assumes(webhook, server)) == 0

else := "warning"
