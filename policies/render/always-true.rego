# METADATA
# title: A test can never fail
# description: >-
#   A value that has gone through `quote`, `toYaml` or `toJson` is a text such as ""
#   with its quotes, "null" or "{}". That is not empty, so the block is rendered although the key
#   is unset.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Test the key itself, and convert it where it is printed.
package chartguard.rules.render["always-true"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("this test of %s always holds, since `%s` makes a text that is not empty", [setting.key, setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "always-true"
}

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("this test holds for the text \"false\", which is %s", [setting.detail]),
	"fix": "Compare with \"true\", or make it empty in place of \"false\".",
} if {
	some setting in input.settings
	setting.problem == "false-text"
}
