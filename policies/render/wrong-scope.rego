# METADATA
# title: A template asks for .Values where the dot is something else
# description: >-
#   Inside `range` or `with` the dot is a part of the values, which has no .Values or .Release.
#   This note is for the lines that exploring did not reach. The others are reported as
#   render/template.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Write `$.Values` for `.Values`, and likewise `$.Release`.
package chartguard.rules.render["wrong-scope"]

report contains {
	"place": setting.place,
	"key": setting.detail,
	"message": sprintf("the dot is a part of the values here, so %s fails whenever this line runs", [setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "wrong-scope"
}
