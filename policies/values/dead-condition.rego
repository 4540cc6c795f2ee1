# METADATA
# title: A dependency's condition names no key
# description: >-
#   Helm passes over a condition whose key is not in the values, and installs the dependency. The
#   switch that the values do have then does nothing.
# custom:
#   each: [settings]
#   severity: warning
#   fix: >-
#     Name the switch of values.yaml in the dependency's condition.
package chartguard.rules.values["dead-condition"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"value": setting.key,
	"message": sprintf("%s does not switch the dependency, whose condition is %s, which the values do not have", [setting.key, setting.detail]),
	"fix": sprintf("Write `condition: %s` in Chart.yaml.", [setting.key]),
} if {
	some setting in input.settings
	setting.problem == "dead-condition"
}
