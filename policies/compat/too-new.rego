# METADATA
# title: A template uses a function or syntax that your Helm version lacks
# description: >-
#   Helm parses every template, even the branches that never run. So one function or piece of syntax
#   from a newer Helm version makes the whole chart fail on an older one.
# custom:
#   each: [faults]
#   severity: error
#   symptom: >-
#     parse error: function not defined
#   fix: >-
#     Replace the function or syntax on that line, or deploy with a Helm version that the message
#     names.
#   evidence: proved
package chartguard.rules.compat["too-new"]

import data.chartguard.lib.say

report contains {
	"place": fault.place,
	"key": fault.expression,
	"value": fault.value,
	"severity": say.grade(fault.step),
	"message": sprintf("the chart parses only with Helm %s; older versions stop at: %s", [fault.releases, fault.cause]),
	"symptom": fault.symptom,
} if {
	some fault in input.faults
	fault.kind == "too-new"
}
