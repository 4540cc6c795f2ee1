# METADATA
# title: A number reaches the manifest as an exponent
# description: >-
#   Helm reads every number in a values file as a float, and a template prints one of a million or
#   more as 1e+06. Inside a string, such as an argument, a tag or a variable, the program then
#   gets that text.
# custom:
#   each: [settings]
#   severity: warning
#   fix: >-
#     Pass the number through `int64` where the template prints it.
package chartguard.rules.values.exponent

report contains {
	"place": setting.place,
	"key": setting.key,
	"value": setting.key,
	"message": sprintf("%s is printed as %s", [setting.key, setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "exponent"
}
