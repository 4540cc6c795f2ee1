# METADATA
# title: The kind of a custom resource is misspelt, or its chart leaves the CRD out
# description: >-
#   The install fails unless the cluster already has the CRD. That is normal for a chart that builds
#   on an operator, so those kinds are only listed in the summary. This rule is for a kind that is
#   nearly one of its group's, and for one whose CRD the chart has and does not install.
# custom:
#   each: [unserved]
#   absence: cluster
#   severity: warning
#   symptom: no matches for kind; ensure CRDs are installed first
#   fix: >-
#     Have the chart install its CRDs. If the cluster has them, pass them with --existing, and the
#     resource is checked against them.
#   evidence: proved
package chartguard.rules.api["unknown-kind"]

report contains object.union(finding(unserved), {
	"message": sprintf("%s has no kind %s", [unserved.api_version, unserved.object.kind]),
	"fix": sprintf("Write `kind: %s`.", [unserved.meant]),
}) if {
	some unserved in input.unserved
	unserved.meant != ""
}

report contains object.union(finding(unserved), {
	"severity": "note",
	"message": sprintf("the cluster must already have the CRD for %s in %s, which the chart has and does not install", [unserved.object.kind, unserved.api_version]),
}) if {
	some unserved in input.unserved
	unserved.unapplied
}

finding(unserved) := {
	"object": unserved.object,
	"path": ["kind"],
	"key": concat(" ", [unserved.api_version, unserved.object.kind]),
	"chart_wide": true,
}
