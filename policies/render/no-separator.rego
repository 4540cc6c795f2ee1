# METADATA
# title: A loop writes objects with no `---` between them
# description: >-
#   With two items the objects run together into one document, in which each key stands twice. Only
#   the last object is installed.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Start the body of the loop with a line `---`.
package chartguard.rules.render["no-separator"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("the objects for the items of %s run together, so only the last one is installed", [setting.key]),
} if {
	some setting in input.settings
	setting.problem == "no-separator"
}
