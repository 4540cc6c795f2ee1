# METADATA
# title: A template prints a key that the chart does not have
# description: >-
#   The key is not in values.yaml, the schema or the README, and the template has neither a test nor
#   a fallback for it. It prints nothing there. Mostly the key has been moved or renamed.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Add the key to values.yaml.
package chartguard.rules.values["undefined-read"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"message": sprintf("the template prints %s, which the chart neither defines nor documents, so it is empty", [setting.key]),
} if {
	some setting in input.settings
	setting.problem == "undefined-read"
}

report contains {
	"place": setting.place,
	"key": setting.key,
	"message": sprintf("the template reads %s, but the default of %s is no map, so the render fails once this line runs", [setting.key, setting.detail]),
	"fix": sprintf("Test `kindIs \"map\" .Values.%s` before this line, or make its default a map.", [setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "field-of-scalar"
}
