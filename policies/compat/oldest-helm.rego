# METADATA
# title: The chart needs a later Helm than one that you declare
# description: >-
#   If the oldest Helm that you declare cannot render the chart and the newest can, this note names
#   the first version that does, and what stops those before it.
# custom:
#   each: [differences]
#   severity: note
#   fix: >-
#     State the oldest supported Helm version in the chart's README.
package chartguard.rules.compat["oldest-helm"]

report contains {
	"object": array.concat(difference.object, [{}])[0],
	"path": difference.path,
	"place": difference.place,
	"chart_wide": true,
	"key": difference.code,
	"message": sprintf("the chart renders with Helm %s and later: %s", [difference.to, difference.cause]),
} if {
	some difference in input.differences
	difference.kind == "oldest"
}
