# METADATA
# title: Go's own syntax ends up in a manifest
# description: >-
#   A template prints a map as map[a:b], a list as [a b] and nil as <nil>. Each is valid YAML, so
#   the field quietly gets that text. Where the chart only waits for a blank value to be given,
#   this is a note.
# custom:
#   each: [settings]
#   severity: warning
#   fix: >-
#     Pass the value through `toYaml`.
package chartguard.rules.render["go-syntax"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("%s is printed in Go's own syntax%s", [setting.detail, source(setting)]),
	"value": setting.key,
	"severity": severity(setting),
	"fix": fix(setting),
} if {
	some setting in input.settings
	setting.problem == "go-syntax"
}

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, "a list"]),
	"message": sprintf("the list %s is printed in Go's own syntax, so two items become the one text [a b]", [setting.key]),
	"value": setting.key,
	"severity": "note",
} if {
	some setting in input.settings
	setting.problem == "as-it-is"
}

source(setting) := sprintf(", from %s", [setting.key]) if setting.key != ""

else := ""

severity(setting) := "note" if {
	setting.detail == "nil"
	setting.documented
} else := "warning"

fix(setting) := "Give the value a fallback with `default`, since it may be missing." if {
	setting.detail == "nil"
} else := "Write `%v` in the format, which takes a value of any type." if {
	contains(setting.detail, "printf")
} else := ""
