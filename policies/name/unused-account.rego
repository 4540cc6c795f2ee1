# METADATA
# title: No pod runs as the ServiceAccount that the chart makes for it
# description: >-
#   The chart makes an account for a workload, whose pods run as another. They then lack its roles
#   and what its annotations give.
# custom:
#   reads: [objects, other_hooks]
#   kinds: [RoleBinding, ClusterRoleBinding, ServiceAccount, Deployment, StatefulSet, DaemonSet, Job, CronJob, Pod]
#   only_with: [ServiceAccount]
#   absence: namespace
#   severity: note
#   fix: >-
#     Set serviceAccountName in the pod's spec.
package chartguard.rules.name["unused-account"]

import data.chartguard.lib.pod
import data.chartguard.lib.say

report contains {
	"object": idle[0].object,
	"path": array.concat(pod.template_path(idle[0]), ["spec"]),
	"message": sprintf("%s runs as the account %q, and no pod as %s, which the chart makes for it", [say.name(idle[0].object), account_of(idle[0]), say.name(account.object)]),
	"related": [{"object": account.object, "note": "is not used"}],
} if {
	some account in input.objects
	account.object.kind == "ServiceAccount"
	account.step.declared
	account.object.phase == "regular"
	not account.object.name in named_by_templates
	not account.object.name in used
	idle := [item |
		some item in input.objects
		item.object.kind in {"Deployment", "StatefulSet", "DaemonSet", "CronJob"}
		pod.are_applied_together(item, account)
		is_meant_for(account.object.name, item)
	]
}

# With several workloads, only the one of its name is evidently meant.
is_meant_for(name, item) if name == item.object.name

is_meant_for(name, item) if {
	name in bound
	account_of(item) == "default"
	startswith(name, item.object.name)
}

account_of(item) := object.get(spec, "serviceAccountName", object.get(spec, "serviceAccount", "default")) if {
	spec := pod.template(item).spec
}

# Nearly every account is among these, which are quick to tell.
named_by_templates := {item.body.spec.template.spec.serviceAccountName | some item in input.objects}

used := {account_of(item) | some item in input.objects; item.body.spec} | {account_of(item) | some item in input.other_hooks}

bound contains subject.name if {
	some item in input.objects
	some subject in item.body.subjects
	subject.kind == "ServiceAccount"
}
