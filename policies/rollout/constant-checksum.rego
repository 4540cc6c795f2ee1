# METADATA
# title: A checksum can never change
# description: >-
#   A checksum among a pod's annotations is there to restart it when its configuration changes. Only
#   `include` renders a template by its path: `tpl` and `print` give the path itself, and `.Files`
#   has no templates.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Hash `include (print $.Template.BasePath "/FILE") .`.
package chartguard.rules.rollout["constant-checksum"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("the checksum of `%s` is the same whatever the file holds, so no change restarts the pods", [setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "constant-checksum"
}
