# METADATA
# title: A ResourceQuota refuses a pod or another object
# description: >-
#   A quota on CPU or memory refuses each pod that does not state that request or limit. Any quota
#   refuses what would take the namespace's sum past it, such as the further pod of a rolling
#   update. Only what is sure to run is counted.
# custom:
#   each: [violations]
#   severity: error
#   about: shape
#   symptom: >-
#     context deadline exceeded; FailedCreate: exceeded quota
#   fix: >-
#     Give every container the requests and limits that the quota names, and keep their sum within
#     it, or raise the quota.
#   evidence: proved
package chartguard.rules.api.quota

import data.chartguard.lib.denial
import data.chartguard.lib.say

report contains denial.finding(violation, sprintf("%s refuses %s: %s", [say.name(violation.by[0]), denial.subject(violation), violation.detail])) if {
	some violation in input.violations
	violation.reason == "quota"
}
