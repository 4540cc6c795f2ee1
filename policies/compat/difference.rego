# METADATA
# title: The Helm versions that you deploy with render different manifests
# description: >-
#   Helm versions differ in how they merge values, above all nulls, and in what some functions
#   return. A difference that breaks nothing is a note. A null field counts as an absent one.
# custom:
#   each: [differences]
#   severity: note
#   fix: >-
#     Run `chartguard render --helm A --diff B` to see every difference, and set the affected keys
#     explicitly in your values.
package chartguard.rules.compat.difference

report contains {
	"object": array.concat(difference.object, [{}])[0],
	"path": difference.path,
	"place": difference.place,
	"chart_wide": true,
	"key": difference.code,
	"message": sprintf("%s differs between Helm %s and %s: %s", [difference.detail, difference.from, difference.to, difference.cause]),
} if {
	some difference in input.differences
	difference.kind == "manifest"
}
