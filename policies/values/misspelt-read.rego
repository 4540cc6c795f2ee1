# METADATA
# title: A template reads a key that the chart does not have
# description: >-
#   The key is not in values.yaml, while a like one is there and
#   does nothing. Users set the documented key in vain. It is a note while only other values reach
#   the line.
# custom:
#   each: [settings]
#   severity: warning
#   fix: Read the key that values.yaml has.
package chartguard.rules.values["misspelt-read"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"message": sprintf("the template reads %s, but the key in values.yaml is %s", [setting.key, setting.meant]),
	"value": setting.meant,
	"severity": severity(setting),
	"fix": sprintf("Read %s on this line.", [setting.meant]),
} if {
	some setting in input.settings
	setting.problem == "misspelt-read"
}

severity(setting) := "warning" if setting.reached

else := "note"
