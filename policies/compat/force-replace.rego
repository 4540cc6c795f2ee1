# METADATA
# title: Helm 4 refuses a forced upgrade of a release that it applies on the server
# description: >-
#   Helm 4 installs with a server-side apply, and upgrades a release as it was installed. It cannot
#   also replace the objects, which is what --force and --force-replace ask for.
# custom:
#   each: [objects]
#   severity: error
#   symptom: cannot use server-side apply and force replace together
#   fix: Leave out --force. To take fields from other managers, pass --force-conflicts.
#   evidence: proved
package chartguard.rules.compat["force-replace"]

import data.chartguard.lib.say

report contains {
	"object": item.object,
	"path": ["kind"],
	"key": item.object.release,
	"chart_wide": true,
	"severity": say.grade(item.step),
	"message": sprintf("%s: Helm 4 cannot replace the objects of a release that it applies on the server", [say.refused(item.step)]),
	"assumes": ["Helm 4 has installed the release"],
	"fix": fix(item.step),
} if {
	some item in input.objects
	item.step.forces == true
	item.step.server_side
	item.step.action == "upgrade"
	item.object.phase == "regular"
}

fix(step) := "Remove force from the release. To take fields from other managers, set forceConflicts." if step.tool == "helmfile"

else := ""
