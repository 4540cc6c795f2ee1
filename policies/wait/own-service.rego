# METADATA
# title: An init container waits for its own pod
# description: >-
#   A pod's containers start when its init containers have ended. An init container that polls a
#   Service with no other pods behind it therefore waits for ever. A helper that writes the same
#   wait into every workload of a chart is the usual cause.
# custom:
#   severity: warning
#   symptom: context deadline exceeded
#   fix: Leave the wait out of this workload, or point it at the Service that was meant.
#   evidence: reasoned
package chartguard.rules.wait["own-service"]

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": need.object,
	"path": need.path,
	"message": sprintf("%s: %s waits, before it starts, for %s, which selects only its own pods", [stall.outcome(need), say.name(need.object), say.name(need)]),
	"symptom": stall.symptom(need),
	"assumes": [sprintf("%s is needed: %s", [say.name(need), need.inferred])],
} if {
	some need in input.needs
	need.state == "itself"
}
