# METADATA
# title: Two objects of one release have the same name
# description: >-
#   Helm 3 creates each object, so the second of a name fails the install, even if both are equal
#   or the first is a hook that is kept. Helm 4 applies the second over the first and reports
#   success, with one object fewer. Names that are cut to 63 characters after their suffix is
#   added are the usual cause.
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
	"symptom": sprintf("%q already exists", [collision.object.name]),
	"fix": fix(collision),
	"related": [{"object": collision.other, "note": "has the same name"} | collision.same_step],
} if {
	some collision in input.collisions
	collision.object.release == collision.other.release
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

creates(collision) if {
	collision.step.deployer == "helm"
	not input.helm.server_side_apply
	not collision.existed
}

clash(collision) := "is created twice" if collision.same_step

else := sprintf("is left over from the %s phase, and is created again", [collision.other.phase])

fix(collision) := "Add before-hook-creation to the hook's helm.sh/hook-delete-policy." if collision.object.phase != "regular"

else := "Keep the definition in crds/ or in templates/, not in both." if {
	collision.other.phase == "crds"
}

else := "Helm does not adopt an object that a hook created. Delete the object before the upgrade, or give the new one another name." if {
	collision.other.phase != "regular"
	not collision.same_step
}

else := ""
