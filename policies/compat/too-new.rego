# METADATA
# title: A template uses what a Helm that you deploy with does not have
# description: >-
#   Helm parses every template, dead branches included, so one function or piece of syntax from a
#   newer release makes the whole chart fail on an older one.
# custom:
#   each: [faults]
#   severity: error
#   symptom: >-
#     parse error: function not defined
#   fix: Deploy with a newer Helm, or write the template without it.
#   evidence: proved
package chartguard.rules.compat["too-new"]

import data.chartguard.lib.say

report contains {
	"place": fault.place,
	"key": fault.expression,
	"value": fault.value,
	"severity": say.grade(fault.step),
	"message": sprintf("the chart parses only with Helm %s; older releases stop at: %s", [fault.releases, fault.cause]),
	"symptom": fault.symptom,
} if {
	some fault in input.faults
	fault.kind == "too-new"
}
