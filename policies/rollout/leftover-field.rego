# METADATA
# title: An upgrade leaves a field behind that no longer fits
# description: >-
#   An upgrade removes only the fields that the old manifest had. A default that the API server
#   filled in stays, and the update is refused if that default does not go with the new fields. A
#   first install of the same manifest works.
# custom:
#   each: [violations]
#   severity: error
#   symptom: >-
#     UPGRADE FAILED: Invalid value
#   fix: >-
#     Upgrade in two steps: first write the leftover field into the manifest as the cluster has it,
#     and then remove it together with your change.
#   evidence: proved
package chartguard.rules.rollout["leftover-field"]

import data.chartguard.lib.refusal
import data.chartguard.lib.say

report contains object.union(refusal.finding(violation), {"message": message(violation)}) if {
	some violation in input.violations
	violation.reason == "leftover-field"
}

message(violation) := sprintf("%s: %s keeps %s from before, which now %s", [say.refused(violation.step), say.name(violation.object), violation.field, violation.detail])
