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
#     Correct the action that the message quotes.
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

# Where an edit has been tried and works, its advice takes the place of these.
fix(fault) := "Upgrade with --reset-then-reuse-values: reused values lack the defaults that this version has added." if {
	fault.step.reuses_values
	contains(fault.cause, "nil pointer")
} else := "Write `$.Values` for `.Values`, and likewise `$.Release`: here the dot is not the chart's." if {
	regex.match(`^\.(Values|Release|Chart|Capabilities|Files)\b`, fault.expression)
	regex.match(`evaluate field (Values|Release|Chart|Capabilities|Files) `, fault.cause)
} else := sprintf("Add `%s: {}` to values.yaml, so that the key below it can be read.", [parts[1]]) if {
	contains(fault.cause, "nil pointer")
	parts := regex.find_all_string_submatch_n(`^\$?\.Values\.([\w.]+)\.(\w+)$`, fault.expression, 1)[0]
	endswith(fault.cause, concat("", [".", parts[2]]))
} else := sprintf("Test with `if` that the map before `.%s` is there.", [field[1]]) if {
	field := regex.find_all_string_submatch_n(`nil pointer evaluating .*\.(\w+)$`, fault.cause, 1)[0]
} else := sprintf("Define the helper %s with `define`, in a file such as templates/_helpers.tpl.", [name[1]]) if {
	name := regex.find_all_string_submatch_n(`(?:no template|^template) ("[^"]+")`, fault.cause, 1)[0]
} else := advices[0] if {
	advices := [advice | some words, advice in advice_by_cause; contains(fault.cause, words)]
} else := ""

advice_by_cause := {
	"is never closed": "Add `{{- end }}` after the last line of this block.",
	"unexpected {{end}}": "Remove this `end`, which closes no block.",
	"function \"": "Helm has no such function. A key starts with a dot, and a helper is called with `include`.",
	"undefined variable": "Declare the variable with `:=` above this line, outside any block that ends before it.",
	"unclosed action": "Close this action with `}}`.",
	"unterminated quoted string": "Close the string with a quote.",
	"bad character U+002D": "Read a key with a dash through `index`, as in `index .Values \"my-key\"`.",
	"incompatible types for comparison": "Pass both sides through `int`, since a number from a values file is a float64.",
	"expected string; got": "Pass the value through `toString` first or, if it is a map or a list, through `toYaml`.",
	"invalid value; expected": "Give the value a fallback with `default`, since it is not set here.",
	"wrong number of args": "Put the inner call in parentheses.",
	"range can't iterate": "Give `range` a list or a map.",
}
