# METADATA
# title: A value is a map where the chart has a list
# description: >-
#   Helm does not compare your values' types with those of the defaults. A template that ranges
#   over a map gets its values without their keys, and one that prints it writes a map where
#   Kubernetes wants a list.
# custom:
#   each: [settings]
#   severity: warning
#   fix: Write the value as a list, with a dash before each item.
package chartguard.rules.values["wrong-shape"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"value": setting.key,
	"message": sprintf("%s is a map, and the chart's default is a list", [setting.key]),
} if {
	some setting in input.settings
	setting.problem == "wrong-shape"
}
