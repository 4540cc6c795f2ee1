# METADATA
# title: Two objects of one release have the same name
# description: >-
#   Helm 3 creates each object, so the second of a name fails the install, even if both are equal
#   or the first is a hook that is kept. Helm 4 applies the second over the first and reports
#   success, with one object fewer. Names that are cut to 63 characters after their suffix is
#   added are the usual cause. Both Helms refuse a regular object that crds/ or an earlier
#   revision's hook has made, since it is not marked as the release's.
# custom:
#   each: [collisions]
#   severity: error
#   symptom: already exists
#   fix: >-
#     Give each object a name of its own. In a template, apply `trunc` to the base name and add the
#     suffix after that.
#   evidence: proved
package chartguard.rules.name.duplicate

import data.chartguard.lib.say

report contains {
	"object": collision.object,
	"path": ["metadata", "name"],
	"severity": say.grade(collision.step),
	"message": sprintf("%s: %s %s", [say.refused(collision.step), say.name(collision.object), clash(collision)]),
	"symptom": symptom(collision),
	"fix": fix(collision),
	"related": [{"object": collision.other, "note": "has the same name"} | collision.same_step],
} if {
	some collision in input.collisions
	collision.owner == "own"
	creates(collision)
}

report contains {
	"object": collision.object,
	"path": ["metadata", "name"],
	"severity": "warning",
	"message": sprintf("%s is rendered twice, and the second silently replaces the first", [say.name(collision.object)]),
	"symptom": "",
	"related": [{"object": collision.other, "note": "has the same name"}],
} if {
	some collision in input.collisions
	collision.same_step
	not collision.identical
	not creates(collision)
	collision.object.phase == collision.other.phase
}

creates(collision) if collision.refused

creates(collision) if {
	collision.step.deployer == "helm"
	not collision.step.server_side
	not collision.existed
}

symptom(collision) := "exists and cannot be imported into the current release: invalid ownership metadata" if collision.refused

else := sprintf("%q already exists", [collision.object.name])

clash(collision) := sprintf("comes from the %s phase too, and Helm does not adopt it", [collision.other.phase]) if collision.refused

else := "is created twice" if collision.same_step

else := sprintf("is left over from the %s phase, and is created again", [collision.other.phase])

# Deleting a claim or a Namespace to make room would lose what is in it.
fix(collision) := "Set the hook's helm.sh/hook to pre-install alone." if {
	collision.object.phase != "regular"
	collision.object.kind in {"PersistentVolumeClaim", "Namespace"}
	not collision.same_step
} else := "Add before-hook-creation to the hook's helm.sh/hook-delete-policy." if {
	collision.object.phase != "regular"
} else := concat(" ", ["Keep the definition in crds/ or in templates/, not in both.", say.keep_first]) if {
	collision.other.phase == "crds"
	collision.same_step
} else := say.adoption if {
	collision.refused
} else := ""
