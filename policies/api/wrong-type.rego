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
#     Give the field a value of the type that the message names.
#   evidence: proved
package chartguard.rules.api["wrong-type"]

import data.chartguard.lib.refusal
import data.chartguard.lib.say

report contains object.union(refusal.finding(violation), {
	"key": cause(violation),
	"symptom": sprintf("cannot unmarshal into Go struct field %s", [violation.field]),
	"fix": fix(violation),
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

fix(violation) := violation.fix if {
	violation.fix != ""
} else := "Put the value in quotes." if {
	violation.detail in {"must be a string, and is a number", "must be a string, and is a boolean"}
} else := "Write the value as a list, with a dash before each item." if {
	startswith(violation.detail, "must be a list")
} else := "Write the value as a map, indented below the field." if {
	startswith(violation.detail, "must be a map")
} else := ""
