# METADATA
# title: A condition tests a map instead of the toggle in it
# description: >-
#   A map with any key counts as true, so `if .Values.cache` holds also while cache.enabled is
#   false. It is a note until somebody switches the toggle off.
# custom:
#   each: [settings]
#   severity: warning
#   fix: Test the toggle.
package chartguard.rules.values["ignored-toggle"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"value": setting.key,
	"severity": severity(setting),
	"message": sprintf("the condition tests the map %s, so it holds whatever %s says", [setting.detail, setting.key]),
	"fix": sprintf("Test %s on this line.", [setting.key]),
} if {
	some setting in input.settings
	setting.problem == "ignored-toggle"
}

severity(setting) := "warning" if setting.by_user

else := "note"
