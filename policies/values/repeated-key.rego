# METADATA
# title: A values file has a key twice, and the first is lost
# description: >-
#   Helm keeps the last of two equal keys and does not merge them, so everything under the first is
#   dropped without a warning.
# custom:
#   each: [settings]
#   severity: warning
#   fix: Write the key once, with the contents of both.
package chartguard.rules.values["repeated-key"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"value": setting.key,
	"message": sprintf("%s is written twice, and its value on line %s is lost", [setting.key, setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "repeated"
}
