# METADATA
# title: An upgrade cannot be rolled back
# description: >-
#   A rollback applies the last revision's manifests. The API server allows some changes in one
#   direction only: a claim may grow, a CRD may store a new version, a Secret may become immutable. If such
#   an upgrade fails for any reason, its rollback fails too, and leaves the release failed.
# custom:
#   each: [irreversible]
#   about: upgrade
#   severity: warning
#   symptom: an error occurred while rolling back the release
#   fix: Make this change in an upgrade of its own, so that nothing else can fail with it.
#   evidence: reasoned
package chartguard.rules.rollout.irreversible

import data.chartguard.lib.say

report contains {
	"object": change.object,
	"path": change.path,
	"key": change.immutable,
	"severity": severity(change.step),
	"message": sprintf("the upgrade cannot be rolled back: the API server does not let %s of %s go back", [change.field, say.name(change.object)]),
} if {
	some change in input.irreversible
}

severity(step) := "warning" if step.rolls_back

else := "note"
