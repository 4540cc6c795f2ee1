# METADATA
# title: A template reads a key, and the key still has no effect
# description: >-
#   A documented key can be lost on its way to the manifest: as the fallback for what is never
#   empty, or inside the test of another field whose `end` comes too late.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Print the key whenever it is set.
package chartguard.rules.values["no-effect"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("setting %s does not have its effect: %s", [setting.key, setting.detail]),
	"value": setting.key,
} if {
	some setting in input.settings
	setting.problem == "no-effect"
}
