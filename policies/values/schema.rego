# METADATA
# title: The values break the chart's schema
# description: >-
#   Helm checks the merged values against the values.schema.json of the chart and of each enabled
#   subchart before it renders. References that leave the schema are not followed here.
# custom:
#   each: [faults]
#   severity: error
#   symptom: values don't meet the specifications of the schema(s)
#   fix: >-
#     Set the key to the type or one of the values that the message names. Remove a key that
#     values.schema.json does not allow.
#   evidence: proved
package chartguard.rules.values.schema

import data.chartguard.lib.say

report contains {
	"place": fault.place,
	"key": fault.value,
	"value": fault.value,
	"severity": say.grade(fault.step),
	"message": sprintf("Helm refuses the values: %s", [fault.cause]),
	"symptom": fault.symptom,
} if {
	some fault in input.faults
	fault.kind == "schema"
}
