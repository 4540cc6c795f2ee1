# METADATA
# title: A value is encoded after it was quoted or dumped
# description: >-
#   `quote | b64enc` stores a Secret's value with quotes around it, and `toYaml | toYaml` makes one
#   text of a list or a map.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Encode the value only once, and put `quote` last.
package chartguard.rules.render["encoded-twice"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": setting.detail,
} if {
	some setting in input.settings
	setting.problem == "encoded-twice"
}
