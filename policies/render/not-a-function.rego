# METADATA
# title: A key is called like a function
# description: >-
#   A function comes before its arguments, so `A and B` gives arguments to A. The render fails once
#   that part runs. This note is for the lines that exploring did not reach.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Put the function first, as in `and A B`.
package chartguard.rules.render["not-a-function"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("%s is no function and gets arguments, so the render fails whenever this part runs", [setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "not-a-function"
}
