# METADATA
# title: The chart needs a Helm later than 3.2
# description: >-
#   A default run renders the first value set with every known Helm version. This note names the
#   oldest version that renders the chart, and what stops the versions before it.
# custom:
#   each: [differences]
#   severity: note
#   fix: >-
#     State the oldest supported Helm version in the chart's README, or replace the function or
#     syntax that the message names.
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
