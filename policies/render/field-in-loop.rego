# METADATA
# title: A loop writes the same field for each item
# description: >-
#   The name of a list stands inside the `range` that writes its items. With two items the field is
#   there twice, and only the last counts.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Move the line of the field above the `range`.
package chartguard.rules.render["field-in-loop"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("the field %s is written once for each item of %s, so only the last item counts", [setting.detail, setting.key]),
} if {
	some setting in input.settings
	setting.problem == "field-in-loop"
}
