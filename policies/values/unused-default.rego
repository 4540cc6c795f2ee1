# METADATA
# title: The chart's values.yaml has a key that no template reads
# description: >-
#   Users read values.yaml as the chart's manual, so a key in it that nothing reads suggests a
#   setting that does not exist. Nothing fails until somebody sets it, so this is a note.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Remove the key from values.yaml.
package chartguard.rules.values["unused-default"]

report contains {
	"place": setting.place,
	"value": setting.key,
	"key": own_key(setting),
	"message": concat("", [sprintf("no template reads %s", [setting.key]), others(setting)]),
	"fix": fix(setting),
} if {
	some setting in input.settings
	setting.problem == "unread"
	not setting.by_user
}

own_key(setting) := setting.key if setting.ignored

else := ""

others(setting) := sprintf(", nor %s", [setting.detail]) if setting.detail != ""

else := ""

fix(setting) := "Give the key's full and current name in the README, or remove its row." if endswith(lower(setting.place.file), ".md")

else := ""
