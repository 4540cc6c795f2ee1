# METADATA
# title: A map or a list is printed at the wrong depth
# description: >-
#   `toYaml` writes several lines, and each must be indented deeper than the field that holds them.
#   `indent` adds no line break, so spaces before its action push the first line further in. This
#   note is for the lines at which exploring has not seen the render break.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Write `{{- toYaml KEY | nindent N }}`, with N two more than the indentation of the field.
package chartguard.rules.render.indentation

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.target]),
	"message": sprintf("%s breaks the YAML once it has a few entries: %s", [setting.key, setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "indentation"
}

report contains {"place": setting.place, "key": setting.target, "message": setting.detail} if {
	some setting in input.settings
	setting.problem == "included-map"
}
