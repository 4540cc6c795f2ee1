# METADATA
# title: A pod needs an object that the chart names but does not create
# description: >-
#   A pod cannot start without its ServiceAccount, its claims and the Secrets and ConfigMaps that
#   are not optional, nor get past a script that waits for a Service or a workload. This is reported
#   only if a template builds the name, so that it is not an object that you supply, or makes the
#   object in another namespace; and if none of the checked releases seems to create it at run time.
# custom:
#   each: [needs]
#   absence: namespace
#   severity: warning
#   symptom: context deadline exceeded
#   fix: >-
#     Render the object with this name and namespace, under the same condition as the pod. If the
#     cluster has it already, pass it with --existing.
#   evidence: proved
package chartguard.rules.wait["missing-object"]

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": need.object,
	"path": need.path,
	"key": need.kind,
	"declared_only": may_be_left_to_user(need),
	"message": sprintf("%s: %s needs %s", [outcome(need), say.name(need.object), lacking(need)]),
	"symptom": stall.symptom(need),
	"assumes": array.concat([sprintf("nothing else creates %s", [wanted(need)])], stall.inferred(need, need)),
	"fix": fix(need),
	"related": [{"object": other, "note": "is in another namespace"} | some other in need.provider],
} if {
	some need in input.needs
	need.state == "absent"
	is_the_charts(need)
	not need.delegated
}

# A toggle often leaves a Secret or a claim to the user, and hardly a ConfigMap or a Service whose name the chart builds.
may_be_left_to_user(need) if {
	count(need.provider) == 0
	not need.kind in {"ConfigMap", "Service"}
} else := false

outcome(need) := "its pods will not start" if need.object.kind == "CronJob"

else := stall.outcome(need)

is_the_charts(need) if need.own_name

is_the_charts(need) if count(need.provider) > 0

wanted(need) := sprintf("a %s with the labels %s", [need.kind, need.name]) if need.detail == "selector"

else := say.name(need)

lacking(need) := sprintf("%s in the namespace %q, while the chart makes it in %q", [wanted(need), need.object.namespace, need.provider[0].namespace]) if {
	count(need.provider) > 0
} else := sprintf("%s, which the chart has not made by then", [wanted(need)])

fix(need) := "Build metadata.namespace of both objects with one helper." if count(need.provider) > 0

else := "Select the labels that the chart gives its own workload." if {
	need.detail == "selector"
}

else := ""
