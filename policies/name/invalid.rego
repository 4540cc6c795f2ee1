# METADATA
# title: A name, a label or a key is invalid or too long
# description: >-
#   Each kind has its own rule for names: at most 63 characters for a Service or a Job, 52 for a
#   CronJob, and capitals only in a few, such as roles. A label value may have 63 characters, and a
#   port name 15. The API server accepts a StatefulSet's name of 53 to 63 characters, but then
#   refuses its pods whenever the revision's hash is long enough.
# custom:
#   each: [violations]
#   severity: error
#   symptom: >-
#     is invalid: metadata.name: Invalid value
#   fix: >-
#     Cut the text to the length in the message. In a template, apply `trunc` to the base name so
#     that it still fits once the suffix is added. Leave the names of claims and StatefulSets that
#     are installed as they are: a new name loses their data.
#   evidence: proved
package chartguard.rules.name.invalid

import data.chartguard.lib.refusal
import data.chartguard.lib.say

report contains refusal.finding(violation) if {
	some violation in input.violations
	violation.reason == "invalid-name"
	not in_doubt(violation)
	in_force(violation)
}

report contains object.union(refusal.finding(violation), {
	"severity": "warning",
	"message": sprintf("%s may never get its pods: %s %s", [say.name(violation.object), violation.field, violation.detail]),
	"symptom": concat("; ", ["context deadline exceeded", refused_part(violation)]),
	"assumes": ["the name and the revision hash together exceed 63 characters, as they do with most hashes" | violation.field == "metadata.name"],
}) if {
	some violation in input.violations
	violation.reason == "invalid-name"
	in_doubt(violation)
}

# A StatefulSet's own name, or the metadata of its claim templates.
in_doubt(violation) if {
	violation.tolerated
	"metadata" in violation.path
}

refused_part(violation) := "FailedCreate: metadata.labels: must be no more than 63 characters" if {
	violation.field == "metadata.name"
} else := "FailedCreate: PersistentVolumeClaim is invalid"

in_force(violation) if violation.until_minor == 0

in_force(violation) if input.cluster.kube_minor < violation.until_minor
