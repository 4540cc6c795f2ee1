# METADATA
# title: Helm cannot load the chart
# description: >-
#   Chart.yaml is missing a field or has an invalid one, an archive is damaged, or
#   values.schema.json is not a schema.
# custom:
#   each: [faults]
#   severity: error
#   symptom: >-
#     validation: chart.metadata is invalid
#   fix: Mend the file that the message names.
#   evidence: proved
package chartguard.rules.render.chart

import data.chartguard.lib.say

report contains {
	"place": fault.place,
	"key": fault.expression,
	"value": fault.value,
	"severity": say.grade(fault.step),
	"message": sprintf("Helm cannot load the chart: %s", [fault.cause]),
	"symptom": fault.symptom,
} if {
	some fault in input.faults
	fault.kind in {"chart", "bad-schema"}
}
