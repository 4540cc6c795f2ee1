# METADATA
# title: Trimming joins two lines
# description: >-
#   `-}}` also takes the line break and the indentation after an action. If `{{-` has taken those
#   before it, the next field lands on the line above, where it is a part of that value, or behind a
#   `---`, which `helm lint` and strict readers refuse.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Remove the dash from the `-}}` before this line, or from the `{{-` that prints the document.
package chartguard.rules.render.glued

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("trimming puts %s at the end of the line before it", [setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "glued"
}
