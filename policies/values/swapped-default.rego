# METADATA
# title: >-
#   The arguments of `default` are swapped
# description: >-
#   `default A B` gives B unless that is empty. If B is a fixed text or a name that is never
#   empty, the key in A's place has no effect.
# custom:
#   each: [settings]
#   severity: warning
#   fix: >-
#     Put the fallback first: `default FALLBACK .Values.key`, or `.Values.key | default FALLBACK`.
package chartguard.rules.values["swapped-default"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"message": sprintf("%s is never used here, since it is the fallback for what is never empty", [setting.key]),
	"value": setting.key,
	"severity": severity(setting),
} if {
	some setting in input.settings
	setting.problem == "swapped-default"
}

severity(setting) := "warning" if setting.by_user

else := "note"
