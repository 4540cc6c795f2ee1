# METADATA
# title: A Service also selects the pods of a Job
# description: >-
#   A Service sends requests to each ready pod that has its labels. A Job's or a CronJob's pod with
#   the same labels as the servers then gets a share of them, and refuses it. A port that is
#   targeted by name is spared unless the Job declares it.
# custom:
#   reads: [objects]
#   kinds: [Service, Deployment, StatefulSet, DaemonSet, Job, CronJob]
#   only_with: [Job, CronJob]
#   severity: note
#   fix: >-
#     Give the Job's pods a label of their own in place of one that the Service selects.
package chartguard.rules.service["job-pods"]

import data.chartguard.lib.pod
import data.chartguard.lib.say

report contains {
	"object": job.object,
	"path": array.concat(pod.template_path(job), ["metadata", "labels"]),
	"also_latent": true,
	"message": sprintf("%s also selects the pods of %s, so some of its requests fail while those run", [say.name(service.object), say.name(job.object)]),
	"related": [{"object": service.object, "note": "selects them"}],
} if {
	some job in input.objects
	job.object.kind in {"Job", "CronJob"}
	job.step.declared

	# Before the first install there is nobody to ask the Service.
	job.object.phase != "pre-install"
	selecting := [item | some item in input.objects; item.object.kind == "Service"; takes(item, job)]
	service := selecting[0]
}

takes(service, job) if {
	pod.are_applied_together(service, job)
	pod.is_selected_by(job, service)
	some port in service.body.spec.ports
	not is_string(object.get(port, "targetPort", 0))
	some server in input.objects
	server.object.kind in {"Deployment", "StatefulSet", "DaemonSet"}
	pod.is_selected_by(server, service)
}
