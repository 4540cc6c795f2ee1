# METADATA
# title: A value is a placeholder that was never filled in
# description: >-
#   Values files are often templates for Ansible, Jinja or envsubst. If that step is left out, a
#   placeholder in quotes goes into the manifests as it stands. Helm's own template text, which a
#   chart passes to `tpl`, is not reported.
# custom:
#   each: [settings]
#   severity: warning
#   fix: >-
#     Replace the placeholder with its value, or run the tool that does so and lint the file that it
#     writes.
package chartguard.rules.values.placeholder

report contains {
	"place": setting.place,
	"key": setting.key,
	"value": setting.key,
	"message": sprintf("%s holds the placeholder %s, which was never filled in", [setting.key, setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "placeholder"
}
