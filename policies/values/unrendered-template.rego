# METADATA
# title: Template text in a value reaches the manifest unrendered
# description: >-
#   Helm does not render values. Text such as {{ .Release.Name }} works only where the chart
#   passes the value to `tpl`; elsewhere it reaches the cluster as it stands.
# custom:
#   each: [settings]
#   severity: warning
#   fix: Write the value out, or pass it through `tpl` in the template.
package chartguard.rules.values["unrendered-template"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"value": setting.key,
	"message": sprintf("%s holds %s, which the chart does not pass to `tpl`, so it reaches the cluster as text", [setting.key, setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "unrendered"
}
