# METADATA
# title: A switch is set to the text "false", which counts as true
# description: >-
#   To a template, every string but the empty one is true. A false in quotes, or one given with
#   --set-string, therefore switches the thing on.
# custom:
#   each: [settings]
#   severity: warning
#   fix: Write false without quotes.
package chartguard.rules.values["quoted-boolean"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"value": setting.key,
	"message": sprintf("%s is the text %q, which a template takes for true", [setting.key, setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "quoted-boolean"
}
