# METADATA
# title: Helm cannot read the values
# description: >-
#   A values file must be YAML with a map at its top. A tab, or an unquoted placeholder such as {{
#   name }}, stops Helm with a message that does not name the cause. Helm 4 also refuses the UTF-16
#   that PowerShell writes, and anything but a comment after --- on its line.
# custom:
#   each: [faults]
#   severity: error
#   symptom: error converting YAML to JSON
#   fix: >-
#     Correct that line as the message says.
#   evidence: proved
package chartguard.rules.values["invalid-file"]

import data.chartguard.lib.say

report contains {
	"place": fault.place,
	"key": fault.expression,
	"value": fault.value,
	"severity": say.grade(fault.step),
	"message": sprintf("Helm cannot read the values: %s", [fault.cause]),
	"symptom": fault.symptom,
} if {
	some fault in input.faults
	fault.kind == "values"
}
