# METADATA
# title: A pod names a PriorityClass or a RuntimeClass that does not exist
# description: >-
#   The API server refuses a pod whose class is missing. A cluster has classes of its own, so this
#   is reported only if the chart builds the name or makes a class that nothing names, if the name
#   begins with system-, or if --existing lists the classes.
# custom:
#   each: [violations]
#   absence: cluster
#   severity: error
#   about: shape
#   symptom: >-
#     context deadline exceeded; FailedCreate: no PriorityClass with name was found
#   fix: >-
#     Render the class under the same condition as the pod, or name one that exists. If the cluster
#     has it, pass it with --existing.
#   evidence: proved
package chartguard.rules.api["missing-class"]

import data.chartguard.lib.denial
import data.chartguard.lib.refusal

report contains object.union(denial.finding(violation, cause(violation)), {"key": refusal.cause(violation), "declared_only": true}) if {
	some violation in input.violations
	violation.reason == "missing-class"
}

cause(violation) := sprintf("the API server refuses %s: %s", [denial.subject(violation), violation.detail])
