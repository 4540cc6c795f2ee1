# METADATA
# title: Pods wait for each other, or for themselves
# description: >-
#   A pod's containers start when its init containers have ended. If those poll a Service, or wait
#   for a Job, that in turn waits for the pod, none of them ever starts. A helper that writes the
#   same wait into every workload of a chart is the usual cause. The names under a headless Service
#   do not even resolve before a pod is ready.
# custom:
#   each: [needs]
#   severity: warning
#   symptom: context deadline exceeded
#   fix: >-
#     Remove the waiting init container from one workload, or correct the Service name in it. To
#     wait for names under a headless Service, set its spec.publishNotReadyAddresses to true.
#   evidence: reasoned
package chartguard.rules.wait.circular

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": need.object,
	"path": need.path,
	"message": sprintf("%s: %s waits for %s, which %s", [stall.outcome(need), say.name(need.object), say.name(need), in_turn(need)]),
	"symptom": stall.symptom(need),
	"assumes": [sprintf("%s is needed: %s", [say.name(need), need.inferred])],
	"steps": [sprintf("%s waits for %s", [say.name(waiting[i]), say.name(awaited)]) | count(need.provider) > 1; some i, awaited in need.provider],
	"related": [{"object": other, "note": "waits in turn"} | some other in need.provider; other != need.object],
} if {
	some need in input.needs
	need.state == "circular"
	waiting := array.concat([need.object], need.provider)
}

in_turn(need) := "selects only its own pods" if count(need.provider) == 1

else := "waits for it in turn"
