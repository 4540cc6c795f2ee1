# METADATA
# title: An expression lacks its braces
# description: >-
#   Without `{{` and `}}` an expression is text, and the field gets that text.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Put the expression between `{{` and `}}`.
package chartguard.rules.render["missing-braces"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("%s is not between braces, so the field gets that very text", [setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "missing-braces"
}
