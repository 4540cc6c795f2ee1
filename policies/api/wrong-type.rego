# METADATA
# title: A field has the wrong type
# description: >-
#   The API server decodes each built-in object into fixed types. An annotation, a label or a
#   variable that YAML reads as a number or a boolean is refused, and so is a map where a list
#   belongs. A template that prints a value without `quote` is the usual cause.
# custom:
#   each: [violations]
#   severity: error
#   about: shape
#   symptom: cannot unmarshal into Go struct field
#   fix: >-
#     Write the type that the message names. In a template, pass a string through `quote` and a
#     number through `int`.
#   evidence: proved
package chartguard.rules.api["wrong-type"]

import data.chartguard.lib.refusal
import data.chartguard.lib.say

report contains object.union(refusal.finding(violation), {
	"key": cause(violation),
	"symptom": sprintf("cannot unmarshal into Go struct field %s", [violation.field]),
}) if {
	some violation in input.violations
	violation.reason == "wrong-type"
}

report contains {
	"object": violation.object,
	"path": violation.path,
	"key": cause(violation),
	"severity": "warning",
	"message": sprintf("Flux applies %s without any of its labels, since %s %s", [say.name(violation.object), violation.field, violation.detail]),
	"symptom": "",
	"fix": "Put the label's value in quotes.",
} if {
	some violation in input.violations
	violation.reason == "lost-labels"
}

# One loop prints all the annotations or labels of a map.
cause(violation) := regex.replace(refusal.cause(violation), `\b(annotations|labels|data|stringData|nodeSelector)\..*`, "$1")
