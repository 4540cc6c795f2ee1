# METADATA
# title: A workload needs an object that is applied only once the workload is ready
# description: >-
#   With --wait, Helm runs the post-install and post-upgrade hooks, and ends, only once the
#   workloads are ready. A pod that needs such a hook's ServiceAccount, Secret, ConfigMap, claim
#   or work, or an object of a later release, never gets ready, and the hook never runs. The same
#   chart installs without --wait, which is why its author may not have noticed.
# custom:
#   each: [needs]
#   severity: error
#   symptom: context deadline exceeded
#   fix: >-
#     Remove helm.sh/hook from the needed object, so that it is applied with the pods that wait for
#     it.
#   evidence: proved
package chartguard.rules.wait["late-dependency"]

import data.chartguard.lib.order
import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": need.object,
	"path": need.path,
	"key": provider.kind,
	"severity": severity(need, provider),
	"message": sprintf("%s: %s needs %s, which %s", [stall.outcome(need), say.name(need.object), say.name(need), comes(need, provider)]),
	"symptom": stall.symptom(need),
	"assumes": assumes(need, provider),
	"steps": [
		sprintf("the %s waits for %s", [need.step.action, say.name(need.object)]),
		sprintf("%s waits for %s", [say.name(need.object), say.name(need)]),
		sprintf("%s %s", [say.name(need), comes(need, provider)]),
	],
	"fix": concat("", [order.wait_for(need.step, provider) | order.is_about_new_cluster(need.step, need.object, provider)]),
	"related": [{"object": provider, "note": "comes after the wait"}],
} if {
	some need in input.needs
	need.state == "late"
	need.object.phase == "regular"
	some provider in need.provider
}

assumes(need, provider) := array.flatten([stall.assumes(need), stall.inferred(need, provider), order.new_cluster(need.step, need.object, provider)])

severity(need, provider) := say.grade(need.step) if count(assumes(need, provider)) == 0

else := "warning"

comes(need, provider) := sprintf("comes with the later release %q", [provider.release]) if provider.release != need.object.release

else := sprintf("is made by the %s hook %s, after the wait", [provider.phase, say.name(provider)]) if provider.kind != need.kind

else := "is applied only after the wait" if provider.phase == "regular"

else := sprintf("is a %s hook and comes after the wait", [provider.phase])
