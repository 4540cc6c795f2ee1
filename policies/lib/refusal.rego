# METADATA
# description: The finding for a field for which the API server refuses its object.
package chartguard.lib.refusal

import data.chartguard.lib.say

finding(violation) := {
	"object": violation.object,
	"path": violation.path,
	"key": cause(violation),
	"severity": say.grade(violation.step),
	"message": sprintf("%s: in %s, %s %s", [say.refused(violation.step), say.name(violation.object), violation.field, violation.detail]),
	"symptom": sprintf("%s is invalid: %s", [say.name(violation.object), violation.field]),
	"fix": violation.fix,
}

# A field is the same cause wherever it stands in its lists.
cause(violation) := regex.replace(violation.field, `\[\d+\]`, "")
