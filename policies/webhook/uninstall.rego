# METADATA
# title: A webhook blocks the uninstall of its own release
# description: >-
#   Helm 3 deletes a webhook's configuration last, long after its Service. A webhook with
#   failurePolicy Fail that intercepts the deletion of the release's own objects then refuses it.
#   Helm 4 deletes the configuration first. Neither deletes one that is a hook.
# custom:
#   each: [admissions]
#   severity: warning
#   symptom: failed to delete release; failed calling webhook
#   fix: >-
#     Leave the release's own objects out with an objectSelector.
#   evidence: proved
package chartguard.rules.webhook.uninstall

import data.chartguard.lib.say

report contains {
	"object": admission.object,
	"path": ["kind"],
	"key": admission.webhook,
	"message": sprintf("the uninstall fails: webhook %q is called for %s after Service %q has been deleted", [admission.webhook, say.name(admission.object), admission.service]),
	"assumes": ["the webhook's matchConditions hold" | admission.conditional],
	"related": [{"object": admission.configuration, "note": "intercepts it"}],
} if {
	some admission in input.admissions
	admission.state == "uninstalled"
	admission.fails_closed
}
