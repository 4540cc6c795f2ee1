# METADATA
# title: >-
#   `default` turns a false into true
# description: >-
#   To `default` and `coalesce`, false is as empty as a missing value. So `default true` makes a
#   switch that cannot be turned off.
# custom:
#   each: [settings]
#   severity: warning
#   about: lost-false
#   fix: >-
#     Drop `default` from this line, and put the fallback into values.yaml.
package chartguard.rules.values["swallowed-false"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"value": setting.key,
	"message": sprintf("%s is false, but the template treats that as unset and defaults to true", [setting.key]),
} if {
	some setting in input.settings
	setting.problem == "swallowed"
}
