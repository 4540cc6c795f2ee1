# METADATA
# title: A reference to one of the chart's own objects finds nothing
# description: >-
#   Nothing checks the target of an autoscaler, a monitor, a route, a binding, a budget or a
#   policy when it is applied. It then does nothing, and says so only in its status, if at all.
#   This is reported if the chart builds the name or selects by the release's name, or if its own
#   object lacks the port.
# custom:
#   each: [dangling]
#   absence: namespace
#   severity: warning
#   fix: >-
#     Build the reference and its target with one helper, and render both under the same
#     condition.
#   evidence: reasoned
package chartguard.rules.name["dangling-reference"]

import data.chartguard.lib.say

report contains {
	"object": reference.object,
	"path": reference.path,
	"key": reference.kind,
	"message": sprintf("%s does nothing: %s", [say.name(reference.object), cause(reference)]),
	"fix": fix(reference),
	"related": [{"object": other, "note": "was probably meant"} | some other in reference.nearest],
	"declared_only": may_be_left_to_user(reference),
} if {
	some reference in input.dangling
}

# A toggle may switch the target off for one that the user brings, or need a second toggle.
may_be_left_to_user(reference) := false if {
	reference.state == "absent"
	count(reference.nearest) > 0
	reference.nearest[0].name == reference.name
} else := true

cause(reference) := sprintf("%s has no port %s", [say.name(reference.nearest[0]), reference.port]) if {
	reference.state == "no-port"
} else := sprintf("it names the %s %q, which the chart does not make there", [reference.kind, reference.name]) if {
	reference.state == "absent"
} else := sprintf("it looks in another namespace than that of %s", [say.name(reference.nearest[0])]) if {
	reference.label == ""
} else := sprintf("it selects no %s, and %s differs in the label %q", [reference.kind, say.name(reference.nearest[0]), reference.label])

fix(reference) := sprintf("Use one of its ports: %s.", [concat(", ", reference.ports)]) if {
	count(reference.ports) > 0
} else := sprintf("Name the %s %q in the namespace %q.", [other.kind, other.name, other.namespace]) if {
	reference.state == "absent"
	other := reference.nearest[0]
} else := ""
