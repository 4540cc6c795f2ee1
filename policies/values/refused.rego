# METADATA
# title: The chart refuses the values
# description: >-
#   The chart's author stops the render on purpose, with `required` or `fail`. This is reported for
#   the values that you declare. When you give no values, the required keys get placeholders
#   instead, and explored values that the chart refuses are skipped. A refusal that follows a
#   `lookup` is a note for an install and a warning for an upgrade, since a cluster may have the object that is looked up.
# custom:
#   each: [faults]
#   severity: error
#   symptom: execution error at
#   fix: >-
#     Give the value that the chart's message asks for.
#   evidence: proved
package chartguard.rules.values.refused

import data.chartguard.lib.say

report contains {
	"place": fault.place,
	"key": fault.expression,
	"value": fault.value,
	"severity": severity(fault),
	"message": sprintf("%s, because the chart refuses these values: %s", [say.refused(fault.step), regex.replace(trim_space(fault.cause), `\s+`, " ")]),
	"symptom": fault.symptom,
	"assumes": ["the cluster lacks what the template looks up" | fault.after_lookup],
} if {
	some fault in input.faults
	fault.kind in {"required", "fail"}
}

severity(fault) := "note" if {
	fault.after_lookup
	fault.step.action == "install"
} else := "warning" if {
	fault.after_lookup
} else := say.grade(fault.step)
