# METADATA
# title: A value is the string "false", which a template treats as true
# description: >-
#   To a template, every string but the empty one is true. A false in quotes, or one given with
#   --set-string, therefore enables what it was meant to disable.
# custom:
#   each: [settings]
#   severity: warning
#   fix: >-
#     Write false without quotes.
package chartguard.rules.values["quoted-boolean"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"value": setting.key,
	"message": sprintf("%s is the string %q, which a template treats as true", [setting.key, setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "quoted-boolean"
}
