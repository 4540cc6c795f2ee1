# METADATA
# description: The finding for a field for which the API server refuses its object, or that object's pods.
package chartguard.lib.refusal

import data.chartguard.lib.denial
import data.chartguard.lib.say

finding(violation) := {
	"object": violation.object,
	"path": violation.path,
	"key": cause(violation),
	"severity": denial.severity(violation),
	"assumes": violation.assumes,
	"message": sprintf("%s: in %s, %s %s", [denial.outcome(violation), denial.subject(violation), violation.field, violation.detail]),
	"symptom": symptom(violation),
	"fix": violation.fix,
}

symptom(violation) := "context deadline exceeded; FailedCreate" if violation.tolerated

else := sprintf("%s is invalid: %s", [say.name(violation.object), violation.field])

# A field is the same cause wherever it stands in its lists.
cause(violation) := regex.replace(violation.field, `\[\d+\]`, "")
