# METADATA
# title: A template misspells one of Helm's own objects
# description: >-
#   A name such as `.Vaules`, `.Release.namespace` or `.Chart.appVersion` does not exist. Reading it
#   prints nothing, or stops the render once values reach the line.
# custom:
#   each: [settings]
#   severity: warning
#   fix: >-
#     Write the name as Helm has it.
package chartguard.rules.render["misspelt-object"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("Helm has no %s, and %s was probably meant", [setting.detail, setting.meant]),
	"fix": sprintf("Write %s.", [setting.meant]),
} if {
	some setting in input.settings
	setting.problem == "misspelt-object"
}
