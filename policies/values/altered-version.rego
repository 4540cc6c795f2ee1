# METADATA
# title: A version without quotes loses digits
# description: >-
#   YAML reads 1.10 as a number, and a template prints it as 1.1. As an image tag, that names a
#   different image or none. A leading zero is dropped too, and makes the number octal.
# custom:
#   each: [settings]
#   severity: warning
#   fix: Put the version in quotes in the values file, as in "1.10".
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
