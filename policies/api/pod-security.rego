# METADATA
# title: A pod breaks its namespace's Pod Security level
# description: >-
#   A namespace with the label pod-security.kubernetes.io/enforce refuses the pods that break that
#   level, and not their workload, so Helm waits in vain. The namespace is known if a checked
#   release makes it, or if --existing has it.
# custom:
#   each: [violations]
#   severity: error
#   about: shape
#   symptom: >-
#     context deadline exceeded; FailedCreate: violates PodSecurity
#   fix: >-
#     Give the pod the securityContext that the level asks for, or lower the namespace's level.
#   evidence: proved
package chartguard.rules.api["pod-security"]

import data.chartguard.lib.denial
import data.chartguard.lib.say

report contains denial.finding(violation, sprintf("%s refuses %s: %s", [say.name(violation.by[0]), denial.subject(violation), violation.detail])) if {
	some violation in input.violations
	violation.reason == "pod-security"
}
