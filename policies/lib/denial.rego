# METADATA
# description: The finding for an object, or for a workload's pods, that the API server does not let in.
package chartguard.lib.denial

import data.chartguard.lib.say
import data.chartguard.lib.stall

finding(violation, cause) := {
	"object": violation.object,
	"path": violation.path,
	"severity": severity(violation),
	"message": sprintf("%s: %s", [outcome(violation), cause]),
	"assumes": violation.assumes,
	"fix": violation.fix,
	"related": [{"object": by, "note": "sets the rule"} | some by in violation.by],
}

# The server takes a workload, and refuses only what its controller then sends.
subject(violation) := say.name(violation.object) if not violation.tolerated

else := sprintf("the claims of %s", [say.name(violation.object)]) if "volumeClaimTemplates" in violation.path

else := sprintf("the pods of %s", [say.name(violation.object)])

outcome(violation) := say.refused(violation.step) if not violation.tolerated

else := stall.outcome(violation) if violation.starts

else := "its pods will not start"

severity(violation) := "warning" if count(violation.assumes) > 0

else := "warning" if {
	violation.tolerated
	not violation.starts
}

else := say.grade(violation.step)
