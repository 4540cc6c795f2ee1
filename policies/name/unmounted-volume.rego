# METADATA
# title: A pod has a volume that no container mounts
# description: >-
#   The files of a Secret or a ConfigMap, and a claim's storage, reach a container only through a
#   mount. The conditions of the volume and of its mount have usually drifted apart.
# custom:
#   each: [objects]
#   kinds: [Deployment, StatefulSet, DaemonSet, Job, CronJob, Pod]
#   absence: namespace
#   severity: note
#   about: idle-object
#   fix: >-
#     Mount the volume under the same condition as it is declared.
package chartguard.rules.name["unmounted-volume"]

import data.chartguard.lib.pod
import data.chartguard.lib.say

report contains {
	"object": item.object,
	"path": array.concat(pod.template_path(item), ["spec", "volumes", index, "name"]),
	"key": source,
	"also_latent": true,
	# What is left over when a thing is switched off does no harm.
	"declared_only": true,
	"message": sprintf("no container of %s mounts its volume %q, so the %s does not reach them", [say.name(item.object), volume.name, kind]),
} if {
	some item in input.objects
	item.step.declared
	template := pod.template(item)
	some index, volume in template.spec.volumes
	not volume.name in {mount.name | some container in template.spec.containers; some mount in container.volumeMounts}
	not volume.name in {mount.name | some container in template.spec.initContainers; some mount in container.volumeMounts}
	some source, kind in {"secret": "Secret", "configMap": "ConfigMap", "persistentVolumeClaim": "claim"}
	volume[source]
	not is_device(volume.name, template.spec)

	# An annotation may hand it to a sidecar that is injected.
	not contains(json.marshal(object.get(template, ["metadata", "annotations"], {})), volume.name)
}

is_device(name, spec) if {
	some containers in ["containers", "initContainers"]
	spec[containers][_].volumeDevices[_].name == name
}
