# METADATA
# title: The chart needs a Helm later than 3.2
# description: >-
#   A default run renders the first value set as every known release, and says from which one on
#   that works, and why not before.
# custom:
#   each: [differences]
#   severity: note
#   fix: Say so in the README of the chart, or do without what needs the newer release.
package chartguard.rules.compat["oldest-helm"]

report contains {
	"object": array.concat(difference.object, [{}])[0],
	"path": difference.path,
	"place": difference.place,
	"chart_wide": true,
	"key": difference.cause,
	"message": sprintf("the chart renders with Helm %s and later: %s", [difference.to, difference.cause]),
} if {
	some difference in input.differences
	difference.kind == "oldest"
}
