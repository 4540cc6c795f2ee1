# METADATA
# title: A template does not parse, or fails while it runs
# description: >-
#   Helm stops at the first template that has a syntax error or fails while it runs: a field of a
#   value that is not set, `.Values` inside `range` or `with`, an argument of the wrong type, a
#   missing `define`. In a branch that the default values skip, the error stays hidden until
#   somebody enables it.
# custom:
#   each: [faults]
#   severity: error
#   symptom: nil pointer evaluating interface {}
#   fix: >-
#     Correct the action on that line: close each block with `end`, define what it includes, and
#     give each function the arguments that it takes.
#   evidence: proved
package chartguard.rules.render.template

import data.chartguard.lib.say

report contains {
	"place": fault.place,
	"key": fault.expression,
	"value": fault.value,
	"severity": say.grade(fault.step),
	"message": sprintf("the template %s: %s", [fails(fault), fault.cause]),
	"symptom": fault.symptom,
	"fix": fix(fault),
} if {
	some fault in input.faults
	fault.kind in {"syntax", "execution"}
}

fails(fault) := "does not parse" if fault.kind == "syntax"

else := "fails" if fault.expression == ""

else := sprintf("fails at <%s>", [fault.expression])

fix(fault) := "Inside `range` or `with` the dot is the current item: write `$.Values` for `.Values`, and likewise `$.Release`." if {
	regex.match(`^\.(Values|Release|Chart|Capabilities|Files)\b`, fault.expression)
	regex.match(`evaluate field (Values|Release|Chart|Capabilities|Files) `, fault.cause)
} else := sprintf("Give %s a default in values.yaml, or put it in parentheses: `(.Values.%s).%s`.", [parts[1], parts[1], parts[2]]) if {
	contains(fault.cause, "nil pointer")
	parts := regex.find_all_string_submatch_n(`^\$?\.Values\.([\w.]+)\.(\w+)$`, fault.expression, 1)[0]
	endswith(fault.cause, concat("", [".", parts[2]]))
} else := "Give the missing map a default in values.yaml, or test for it with `if` first. Inside `range` or `with`, write `$.Values` for `.Values`." if {
	contains(fault.cause, "nil pointer")
} else := ""
