# METADATA
# title: A pod needs a hook that has been deleted
# description: >-
#   A hook with the delete policy hook-succeeded is removed when the last hook of its event has
#   run. Later hooks of the same event still find it. Regular workloads and the hooks of later
#   events do not.
# custom:
#   each: [needs]
#   severity: error
#   symptom: context deadline exceeded
#   fix: >-
#     Remove hook-succeeded from the needed object's helm.sh/hook-delete-policy.
#   evidence: proved
package chartguard.rules.wait["deleted-hook"]

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": need.object,
	"path": need.path,
	"key": provider.kind,
	"severity": severity(need),
	"message": sprintf("%s: %s needs %s, a %s hook that is deleted once it has succeeded", [stall.outcome(need), say.name(need.object), say.name(need), provider.phase]),
	"symptom": stall.symptom(need),
	"assumes": stall.inferred(need, provider),
	"related": [{"object": provider, "note": "is deleted by its policy"}],
} if {
	some need in input.needs
	need.state == "deleted"
	not need.detail in {"upgrade", "uninstall", "script"}
	some provider in need.provider
}

severity(need) := say.grade(need.step) if need.inferred == ""

else := "warning"
