# METADATA
# title: A label or an annotation of the chart is written only beside the user's
# description: >-
#   The chart's own entry, such as a checksum, stands inside the test of a map that is empty by
#   default. It is missing until a user sets that map for some other reason.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Move the field and its fixed entries above the test.
package chartguard.rules.render["fixed-entry"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("%s is written only while %s is set", [setting.detail, setting.key]),
} if {
	some setting in input.settings
	setting.problem == "fixed-entry"
}
