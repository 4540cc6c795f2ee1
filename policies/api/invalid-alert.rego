# METADATA
# title: An alerting rule does not parse
# description: >-
#   The Prometheus Operator's webhook refuses a PrometheusRule with a malformed duration or
#   expression, and without the webhook the operator drops all of its rules. This finds such a
#   duration, brackets that do not pair, and two commas in a row.
# custom:
#   each: [objects]
#   kinds: [PrometheusRule]
#   severity: warning
#   fix: >-
#     Write the duration as a number and a unit, such as 30m, and pair the brackets of the
#     expression.
package chartguard.rules.api["invalid-alert"]

import data.chartguard.lib.say

report contains {
	"object": item.object,
	"path": ["spec", "groups", g, "rules", r, field],
	"key": field,
	"message": sprintf("%s is refused: the `%s` of a rule %s", [say.name(item.object), field, problem(field, text)]),
} if {
	some item in input.objects
	item.step.declared
	some g, group in item.body.spec.groups
	some r, alert in group.rules
	some field in ["for", "keep_firing_for", "expr"]
	text := alert[field]
	is_string(text)
}

problem(field, text) := sprintf("is %q, which is no duration", [text]) if {
	field != "expr"
	not regex.match(`^(0|(\d+y)?(\d+w)?(\d+d)?(\d+h)?(\d+m)?(\d+s)?(\d+ms)?)$`, text)
} else := problem_in_query(bare(text))

problem_in_query(query) := "has two commas in a row" if {
	regex.match(`,\s*,`, query)
} else := "has brackets that do not pair" if {
	some pair in [["(", ")"], ["{", "}"], ["[", "]"]]
	strings.count(query, pair[0]) != strings.count(query, pair[1])
}

# bare is an expression with a letter in place of each of its strings and comments.
bare(text) := regex.replace(text, "\"(\\\\.|[^\"\\\\])*\"|'(\\\\.|[^'\\\\])*'|`[^`]*`|#.*", "x")
