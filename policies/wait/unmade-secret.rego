# METADATA
# title: A change leaves a pod without the Secret that a custom resource made
# description: >-
#   An ExternalSecret, a SealedSecret or a Certificate makes a Secret that no file holds. If a change
#   deletes that object, has it make another Secret, or points the pod at a name that nothing makes,
#   new pods cannot start. Where the old Secret stays behind, nothing renews it.
# custom:
#   each: [needs]
#   severity: warning
#   symptom: CreateContainerConfigError, or FailedMount, since the Secret is not found
#   fix: Keep what makes the Secret, or change the pod's reference together with it.
#   evidence: reasoned
package chartguard.rules.wait["unmade-secret"]

import data.chartguard.lib.say

report contains {
	"object": need.object,
	"path": need.path,
	"key": need.name,
	"message": sprintf("%s needs %s, %s", [say.name(need.object), say.name(need), lack(need, maker)]),
	"assumes": [sprintf("nothing outside the repository makes %s", [say.name(need)])],
	"fix": concat("", [sprintf("Name %q again, or add what makes %q.", [need.detail, need.name]) | need.detail != need.name]),
	"related": [{"object": maker, "note": "made the Secret"}],
} if {
	some need in input.needs
	need.state == "unmade"
	some maker in need.provider
}

lack(need, maker) := sprintf("which %s made before this change, and nothing makes now", [say.name(maker)]) if need.detail == need.name

else := sprintf("which nothing makes; before this change it had %q, from %s", [need.detail, say.name(maker)])
