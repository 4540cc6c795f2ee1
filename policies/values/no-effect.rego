# METADATA
# title: A template reads a key, and the key still has no effect
# description: >-
#   A documented key can be lost on its way to the manifest: as the fallback for what is never
#   empty, under the test of another key, behind a schema that refuses it, or before an `else` that has
#   slipped away from its switch. It can also do only half of its work,
#   as a port, a namespace or pull secrets do that reach some objects and miss others.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Print the key on this line whenever it is set.
package chartguard.rules.values["no-effect"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"message": sprintf("setting %s does not have its effect: %s", [setting.key, setting.detail]),
	"value": setting.key,
} if {
	some setting in input.settings
	setting.problem == "no-effect"
}
