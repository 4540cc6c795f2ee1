# METADATA
# title: Two releases own one object
# description: >-
#   Helm marks each regular object with its release, and refuses to install over one that another
#   release owns. A cluster-scoped object with a fixed name, such as a ClusterRole, therefore
#   allows only one release of its chart in the cluster.
# custom:
#   each: [collisions]
#   severity: error
#   symptom: >-
#     exists and cannot be imported into the current release: invalid ownership metadata
#   fix: >-
#     Put .Release.Name into the object's metadata.name, or disable the object in all releases but
#     one.
#   evidence: proved
package chartguard.rules.name.shared

import data.chartguard.lib.say

report contains {
	"object": collision.object,
	"path": ["metadata", "name"],
	"severity": severity(collision.step),
	"message": sprintf("the release %q cannot be applied: %s belongs to the release %q", [collision.object.release, say.name(collision.object), collision.other.release]),
	"related": [{"object": collision.other, "note": "is installed first"}],
} if {
	some collision in input.collisions
	collision.object.release != collision.other.release
	collision.object.phase == "regular"
}

# Argo CD only warns, and the two Applications then overwrite each other.
severity(step) := "warning" if step.deployer == "argocd"

else := "error"
