# METADATA
# title: A template renders text that is not YAML
# description: >-
#   Helm parses each rendered document. Wrong indentation, a missing `nindent`, a value with a
#   colon that is not quoted, or a `-}}` that joins two lines makes it stop, with a line number
#   that counts the rendered text and not the template.
# custom:
#   each: [faults]
#   severity: error
#   symptom: >-
#     YAML parse error: error converting YAML to JSON
#   fix: >-
#     Print the text with `chartguard render --debug`, and mend the first line that is out of place.
#   evidence: proved
package chartguard.rules.render["invalid-yaml"]

import data.chartguard.lib.say

report contains {
	"place": fault.place,
	"key": fault.expression,
	"value": fault.value,
	"severity": say.grade(fault.step),
	"message": sprintf("the rendered text is not valid YAML: %s", [fault.cause]),
	"symptom": fault.symptom,
} if {
	some fault in input.faults
	fault.kind == "yaml"
}
