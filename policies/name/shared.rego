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
#     Where it is installed, first release it with helm.sh/resource-policy: keep, or Helm deletes it.
#   evidence: proved
package chartguard.rules.name.shared

import data.chartguard.lib.order
import data.chartguard.lib.say

report contains {
	"object": collision.object,
	"path": ["metadata", "name"],
	"severity": severity(collision),
	"assumes": [sprintf("the cluster is built anew, and %s runs first", [order.unit(collision.other)]) | depends_on_order(collision)],
	"message": sprintf("the release %q cannot be applied: %s %s", [collision.object.release, say.name(collision.object), owner(collision)]),
	"fix": fix(collision),
	"related": [{"object": collision.other, "note": "is installed first"}],
} if {
	some collision in input.collisions
	collision.owner != "own"
	collision.object.phase == "regular"
	not collision.step.takes_ownership
}

report contains {
	"object": collision.object,
	"path": ["metadata", "name"],
	"severity": taken_severity(collision),
	"message": sprintf("%s and %s both apply %s, and each takes it from the other", [order.unit(collision.other), order.unit(collision.object), say.name(collision.object)]),
	"symptom": "",
	"fix": "Leave the object to one of the two, or give each its own name.",
	"related": [{"object": collision.other, "note": "has the same name"}],
} if {
	some collision in input.collisions
	collision.owner != "own"
	collision.object.phase == "regular"
	collision.step.takes_ownership

	# Whatever lives in a namespace may well declare it.
	collision.object.kind != "Namespace"
}

# Helm leaves an object of crds/ alone if it exists, so both releases succeed in the other order.
depends_on_order(collision) if {
	collision.unordered
	collision.other.phase == "crds"
}

severity(collision) := "warning" if depends_on_order(collision)

else := "error"

taken_severity(collision) := "note" if collision.identical

else := "warning"

owner(collision) := "exists, and belongs to no release" if collision.owner == "none"

else := sprintf("belongs to the release of the same name in %q", [collision.owner_namespace]) if {
	collision.object.release == collision.other.release
}

else := sprintf("belongs to the release %q", [collision.other.release])

fix(collision) := say.adoption if collision.owner == "none"

else := sprintf("Have %s wait for %s, or skip its CRDs.", [order.unit(collision.other), order.unit(collision.object)]) if depends_on_order(collision)

else := "Put .Release.Namespace into the object's metadata.name too." if collision.object.release == collision.other.release

else := ""
