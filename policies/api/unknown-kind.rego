# METADATA
# title: No checked chart has the CRD of a custom resource
# description: >-
#   The install fails unless the cluster already has the CRD. That is normal for a chart that
#   builds on an operator, so this is a note.
# custom:
#   each: [unserved]
#   absence: cluster
#   severity: note
#   symptom: no matches for kind; ensure CRDs are installed first
#   fix: >-
#     Install the CRD first. If the cluster has it, pass it or its chart with --existing, and the
#     resource is checked against it.
#   evidence: proved
package chartguard.rules.api["unknown-kind"]

report contains {
	"object": unserved.object,
	"path": ["kind"],
	"message": sprintf("the cluster must already have the CRD for %s in %s", [unserved.object.kind, unserved.api_version]),
	"key": concat(" ", [unserved.api_version, unserved.object.kind]),
	"chart_wide": true,
} if {
	some unserved in input.unserved
	unserved.reason == "no-crd"
}
