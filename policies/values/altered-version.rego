# METADATA
# title: A version without quotes loses digits
# description: >-
#   YAML reads 1.10 as a number, and a template prints it as 1.1. As an image's tag that names
#   another release, or none. Leading zeros go too, and make the number octal.
# custom:
#   each: [settings]
#   severity: warning
#   fix: Quote the version in the values.
package chartguard.rules.values["altered-version"]

report contains {
	"place": setting.place,
	"key": setting.key,
	"value": setting.key,
	"message": sprintf("%s is read as a number, and so is printed as %s", [setting.key, setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "altered"
}
