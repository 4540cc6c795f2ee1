# METADATA
# title: Helm cannot read the values
# description: >-
#   A values file must be YAML with a map at its top. Tabs, an unquoted placeholder such as {{
#   name }}, and for Helm 4 the UTF-16 that PowerShell writes, all stop Helm with a message that
#   names none of them.
# custom:
#   each: [faults]
#   severity: error
#   symptom: error converting YAML to JSON
#   fix: Mend the file at that line.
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
