# METADATA
# title: Helm cannot load the chart
# description: >-
#   Chart.yaml lacks a field or has an invalid one, an archive is damaged, values.schema.json is
#   empty or is not a schema, or the chart exceeds a size limit of Helm's, such as 5 MiB for a file.
# custom:
#   each: [faults]
#   severity: error
#   symptom: >-
#     validation: chart.metadata is invalid
#   fix: >-
#     Change the file as the message says. Chart.yaml needs apiVersion, name and a version such as
#     1.0.0.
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
