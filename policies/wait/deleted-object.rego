# METADATA
# title: A pod needs an object that Helm has deleted
# description: >-
#   An upgrade deletes each object that has left the manifest, also one that a value now calls
#   existing, one that is rendered only on install or only if `lookup` does not find it, and one
#   that has become a hook. An uninstall deletes all regular objects before it runs the
#   post-delete hooks.
# custom:
#   each: [needs]
#   severity: error
#   symptom: context deadline exceeded
#   fix: >-
#     Keep rendering the object as a regular one. To hand it over, first release it with the
#     annotation helm.sh/resource-policy: keep.
#   evidence: proved
package chartguard.rules.wait["deleted-object"]

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": need.object,
	"path": need.path,
	"key": provider.kind,
	"severity": severity(need),
	"message": sprintf("%s: %s needs %s, which %s%s", [outcome(need), say.name(need.object), say.name(need), deletes(need, provider), data_of(need)]),
	"symptom": symptom(need),
	"assumes": stall.inferred(need, need),
	"fix": fix(need),
	"related": [{"object": provider, "note": "is deleted"}],
} if {
	some need in input.needs
	need.state == "deleted"
	some provider in need.provider
}

outcome(need) := "no new pod will start" if need.running

else := stall.outcome(need)

symptom(need) := "" if need.running

else := stall.symptom(need)

severity(need) := say.grade(need.step) if {
	need.inferred == ""
	need.detail != "script"
	not need.running
} else := "warning"

deletes(need, provider) := uninstall(need, provider) if need.detail == "uninstall"

deletes(need, _) := "a hook's script deletes" if need.detail == "script"

deletes(need, provider) := sprintf("%s deletes, since it is no longer rendered", [upgrade(need.step)]) if {
	need.detail == "upgrade"
	provider.phase == "regular"
}

deletes(need, provider) := sprintf("%s makes as a hook and then deletes, since it was a regular object before", [upgrade(need.step)]) if {
	need.detail == "upgrade"
	provider.phase != "regular"
}

uninstall(need, provider) := sprintf("goes when %q is removed", [provider.release]) if {
	provider.release != need.object.release
} else := "the uninstall has deleted by then"

upgrade(step) := say.command(step) if step.action == "upgrade"

else := "an upgrade"

data_of(need) := "; its data goes with it" if need.kind == "PersistentVolumeClaim"

else := ""

fix(need) := "Declare the object somewhere else first, or keep the release that has it." if {
	need.detail == "uninstall"
	need.provider[0].release != need.object.release
} else := "Give the hook an object of its own, as a post-delete hook with a lower weight, or make it a pre-delete hook." if {
	need.detail == "uninstall"
} else := "Have the script leave the object, or create it again." if {
	need.detail == "script"
} else := ""
