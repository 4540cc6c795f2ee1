# METADATA
# title: A Service also selects the pods of a Job or of a test
# description: >-
#   A Service sends requests to each ready pod that has its labels. The pod of a Job, a CronJob or a test with
#   the same labels as the servers then gets a share of them, and refuses it. A port that is
#   targeted by name is spared unless the Job declares it.
# custom:
#   reads: [objects, other_hooks]
#   kinds: [Service, Deployment, StatefulSet, DaemonSet, Job, CronJob, Pod]
#   only_with: [Job, CronJob, Pod]
#   severity: note
#   fix: >-
#     Give those pods a label of their own in place of one that the Service selects.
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
	count(services) > 0
	some job in passing
	selecting := [item | some item in services; takes(item, job)]
	service := selecting[0]
}

# A port that is targeted by its name leads only to the pods that have that name.
services := [item | some item in input.objects; item.object.kind == "Service"; has_numbered_target(item)]

passing contains job if {
	some job in input.objects
	job.object.kind in {"Job", "CronJob"}
	job.step.declared

	# Before the first install there is nobody to ask the Service.
	job.object.phase != "pre-install"
}

passing contains test if {
	some test in input.other_hooks
	test.step.action == "test"
	test.object.kind in {"Job", "Pod"}
}

takes(service, job) if {
	service.object.release == job.object.release
	job.step.action in {service.step.action, "test"}
	pod.is_selected_by(job, service)
	some server in input.objects
	server.object.kind in {"Deployment", "StatefulSet", "DaemonSet"}
	pod.is_selected_by(server, service)
}

has_numbered_target(service) if {
	some port in service.body.spec.ports
	not is_string(object.get(port, "targetPort", 0))
}
