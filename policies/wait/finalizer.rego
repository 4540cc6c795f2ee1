# METADATA
# title: An uninstall deletes a controller before the objects that it has to let go
# description: >-
#   Helm deletes workloads and roles before custom resources. If the release's own controller holds one
#   with a finalizer, nothing is left to take that away. The object stays Terminating, and so do its
#   CRD and its namespace if those are deleted.
# custom:
#   each: [finalized]
#   severity: warning
#   symptom: the object stays Terminating; uninstall --wait times out
#   fix: Delete the object in a pre-delete hook, or move it to a release of its own that is uninstalled first.
#   evidence: reasoned
package chartguard.rules.wait.finalizer

import data.chartguard.lib.say

report contains {
	"object": held.object,
	"path": ["kind"],
	"key": held.controller.name,
	"chart_wide": true,
	"severity": severity(held),
	"message": sprintf("after an uninstall %s %s, since Helm first deletes %s, which would take the finalizer away", [say.name(held.object), fate(held), say.name(held.controller)]),
	"assumes": ["the controller sets a finalizer, as its role suggests" | not held.stated],
	"related": [{"object": held.controller, "note": "is deleted first"}],
} if {
	some held in input.finalized
}

severity(held) := "warning" if held.stated

else := "note"

fate(held) := "stays Terminating" if held.stated

else := "stays Terminating if it has got a finalizer"
