# METADATA
# title: An object has no name
# description: >-
#   Helm needs metadata.name to see whether an object exists, so an empty name, or metadata that a
#   merge left null, fails at once. generateName does not help: Helm 3 accepts it only for a hook
#   that it never has to delete, and server-side apply in Helm 4 refuses it even beside a name.
# custom:
#   each: [nameless]
#   severity: error
#   symptom: resource name may not be empty
#   fix: Give the object a metadata.name.
#   evidence: proved
package chartguard.rules.name.empty

import data.chartguard.lib.say

report contains {
	"object": nameless.object,
	"path": ["metadata", "name"],
	"severity": say.grade(nameless.step),
	"message": sprintf("%s: a %s %s", [say.refused(nameless.step), nameless.object.kind, lack(nameless)]),
} if {
	some nameless in input.nameless
	nameless.object.name == ""
	not generated(nameless)
}

report contains {
	"object": nameless.object,
	"path": ["metadata", "generateName"],
	"severity": say.grade(nameless.step),
	"message": sprintf("%s: %s has both a name and generateName", [say.refused(nameless.step), say.name(nameless.object)]),
	"symptom": "metadata.name and metadata.generateName cannot both be set",
	"fix": "Remove generateName.",
} if {
	some nameless in input.nameless
	nameless.step.server_side
	nameless.object.name != ""
	nameless.object.phase == "regular"
	nameless.step.deployer == "helm"
}

lack(nameless) := "has generateName in place of a name" if nameless.generate_name

else := "has no name" if nameless.has_metadata

else := "has no name, since its metadata is null or missing"

# kubectl create takes generateName, and Argo CD does in a hook.
generated(nameless) if {
	nameless.generate_name
	nameless.step.deployer == "kubectl"
}

generated(nameless) if {
	nameless.generate_name
	nameless.step.deployer == "argocd"
	nameless.object.phase != "regular"
}

generated(nameless) if {
	nameless.generate_name
	not nameless.step.server_side
	nameless.object.phase != "regular"
	every policy in nameless.delete_policies {
		not policy in {"before-hook-creation", "hook-succeeded"}
	}
}
