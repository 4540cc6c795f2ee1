# METADATA
# title: A function gets too few or too many arguments
# description: >-
#   `or A not B` calls `not` with no argument, since only parentheses group a call. Go finds that
#   out when the line runs, so the chart renders until some values reach it.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Put the inner call in parentheses.
package chartguard.rules.render["wrong-arguments"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("the render fails whenever this line runs, because of the count of arguments: %s", [setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "wrong-arguments"
}
