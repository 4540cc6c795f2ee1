# METADATA
# title: No pod runs as the ServiceAccount that the chart makes and binds
# description: >-
#   The chart grants roles to an account, and its pods run as the namespace's default one. They then
#   lack those rights.
# custom:
#   reads: [objects]
#   kinds: [RoleBinding, ClusterRoleBinding, ServiceAccount, Deployment, StatefulSet, DaemonSet, Job, CronJob, Pod]
#   only_with: [RoleBinding, ClusterRoleBinding]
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
	"message": sprintf("%s runs as the default account, and no pod as %s, to which the chart binds roles", [say.name(idle[0].object), say.name(account.object)]),
	"related": [{"object": account.object, "note": "is not used"}],
} if {
	some account in input.objects
	account.object.kind == "ServiceAccount"
	account.step.declared
	account.object.phase == "regular"
	not account.object.name in used
	account.object.name in bound
	idle := [item |
		some item in input.objects
		item.object.kind in {"Deployment", "StatefulSet", "DaemonSet", "CronJob"}
		pod.are_applied_together(item, account)
		account_of(item) == "default"

		# With several workloads, only the one of its name is evidently meant.
		startswith(account.object.name, item.object.name)
	]
}

account_of(item) := object.get(spec, "serviceAccountName", object.get(spec, "serviceAccount", "default")) if {
	spec := pod.template(item).spec
}

used contains account_of(item) if some item in input.objects

bound contains subject.name if {
	some item in input.objects
	some subject in item.body.subjects
	subject.kind == "ServiceAccount"
}
