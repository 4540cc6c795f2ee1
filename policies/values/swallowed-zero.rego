# METADATA
# title: A template takes 0 for no value
# description: >-
#   To `if`, `with` and `default`, 0 is as empty as a missing value, so the field is left out or
#   gets the fallback. Outside the fields in which Kubernetes gives 0 a meaning this is a note,
#   since a chart may mean 0 as off.
# custom:
#   each: [settings]
#   severity: warning
#   fix: >-
#     Test the key with `if not (kindIs "invalid" KEY)`, which is false only for null.
package chartguard.rules.values["swallowed-zero"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"message": sprintf("%s is 0, but the template treats that as unset", [setting.key]),
	"value": setting.key,
	"severity": severity(setting),
} if {
	some setting in input.settings
	setting.problem == "swallowed-zero"
}

severity(setting) := "warning" if setting.detail != ""

else := "note"
