# METADATA
# title: A pod or a claim breaks a LimitRange
# description: >-
#   A LimitRange refuses the pods and claims that ask for more or less than it allows. It also gives
#   its default limit to a container that has none, and the pod is invalid if it requests more than
#   that.
# custom:
#   each: [violations]
#   severity: error
#   about: shape
#   symptom: >-
#     context deadline exceeded; FailedCreate: maximum usage per Container
#   fix: >-
#     Set the requests and limits within the LimitRange's bounds, or widen those.
#   evidence: proved
package chartguard.rules.api["limit-range"]

import data.chartguard.lib.denial
import data.chartguard.lib.say

report contains denial.finding(violation, sprintf("%s refuses %s: %s", [say.name(violation.by[0]), denial.subject(violation), violation.detail])) if {
	some violation in input.violations
	violation.reason == "limit-range"
}
