# METADATA
# title: >-
#   `:=` hides a variable where `=` was meant
# description: >-
#   Inside `if`, `with` or `range`, `:=` makes a new variable that ends with the block. This is
#   reported if nothing reads the new one, and the outer one is read afterwards.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Write `=` for `:=`.
package chartguard.rules.render["lost-assignment"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("`:=` makes a second %s that ends with its block, so the first keeps its value", [setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "lost-assignment"
}
