# METADATA
# title: A hook that fails once blocks every retry
# description: >-
#   A delete policy takes the place of Helm's default, before-hook-creation. With hook-succeeded
#   alone, a Job that fails stays. Helm 3 then cannot create it again, and Helm 4 finds the failed one
#   or cannot change it. No attempt succeeds until someone deletes the Job.
# custom:
#   each: [failed_hooks]
#   severity: warning
#   symptom: jobs.batch already exists
#   fix: Add before-hook-creation to the hook's helm.sh/hook-delete-policy.
#   evidence: reasoned
package chartguard.rules.wait["failed-hook"]

import data.chartguard.lib.say

report contains {
	"object": hook.object,
	"path": ["metadata", "annotations", "helm.sh/hook-delete-policy"],
	"severity": severity(hook.step),
	"message": sprintf("if the hook %s fails once, it stays and makes every retry of the %s fail", [say.name(hook.object), hook.step.action]),
} if {
	some hook in input.failed_hooks
}

# Many charts have such a hook. It matters where a release is running, or where a tool counts on its retries.
severity(step) := "warning" if step.action == "upgrade"

else := "warning" if step.retries

else := "note"
