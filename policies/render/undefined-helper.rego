# METADATA
# title: A template includes a helper that nothing defines
# description: >-
#   Helm looks a helper up only when the line runs, so a wrong name stays hidden until some values
#   reach it. This note is for the lines that exploring did not reach. The others are reported as
#   render/template.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Define the helper with `define`, in a file such as templates/_helpers.tpl.
package chartguard.rules.render["undefined-helper"]

report contains {
	"place": setting.place,
	"key": setting.detail,
	"message": sprintf("no template defines %q, so the render fails whenever this line runs", [setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "undefined-helper"
}
