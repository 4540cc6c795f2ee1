# METADATA
# title: A hook needs an object that is applied after it
# description: >-
#   Helm runs hooks one at a time, by weight, then by name, and waits for each Job or Pod to end,
#   with or without --wait. Pre-install and pre-upgrade hooks all come before the regular objects.
#   A hook that needs a regular object, a key that only this upgrade adds, or a hook that sorts
#   after it, waits for ever. A weight that is not a whole number counts as 0.
# custom:
#   each: [needs]
#   severity: error
#   symptom: >-
#     failed pre-install: timed out waiting for the condition
#   fix: >-
#     Give the needed object the same helm.sh/hook and a lower helm.sh/hook-weight, or change the
#     waiting hook to post-install or post-upgrade. An installed object that becomes a hook also
#     needs helm.sh/resource-policy: keep.
#   evidence: proved
package chartguard.rules.wait["hook-order"]

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": need.object,
	"path": need.path,
	"key": provider.kind,
	"severity": severity(need),
	"message": sprintf("%s: %s needs %s, which %s", [stall.outcome(need), say.name(need.object), needed(need), comes(need, provider)]),
	"symptom": stall.symptom(need),
	"fix": fix(need, provider),
	"assumes": stall.inferred(need, provider),
	"steps": [
		sprintf("the %s waits for the hook %s", [need.step.action, say.name(need.object)]),
		sprintf("%s waits for %s", [say.name(need.object), needed(need)]),
		sprintf("%s is applied only when the hook has ended", [say.name(provider)]),
	],
	"related": [{"object": provider, "note": "is applied after the hook"}],
} if {
	some need in input.needs
	need.state == "late"
	need.object.phase != "regular"
	some provider in need.provider
}

severity(need) := say.grade(need.step) if need.inferred == ""

else := "warning"

needed(need) := say.name(need) if need.key == ""

else := sprintf("the key %q of %s", [need.key, say.name(need)])

comes(need, provider) := sprintf("comes with the later release %q", [provider.release]) if provider.release != need.object.release

else := "is applied after the hooks" if provider.phase == "regular"

else := "comes from a hook that sorts after it" if provider.phase == need.object.phase

else := sprintf("comes from a %s hook", [provider.phase])

fix(need, provider) := sprintf("Give %s a lower helm.sh/hook-weight than %s.", [say.name(provider), say.name(need.object)]) if {
	provider.phase == need.object.phase
} else := "Change the waiting hook to post-install or post-upgrade. As a hook, the claim would be deleted with its data." if {
	provider.kind == "PersistentVolumeClaim"
} else := ""
