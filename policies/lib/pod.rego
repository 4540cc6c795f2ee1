# METADATA
# description: The pods that an object makes, read from its body.
package chartguard.lib.pod

# template_path leads to the pod's metadata and spec. It is undefined for an object that makes no pods.
template_path(item) := [] if item.object.kind == "Pod"

else := ["spec", "jobTemplate", "spec", "template"] if item.object.kind == "CronJob"

else := ["spec", "template"] if item.object.kind in {"DaemonSet", "Deployment", "Job", "ReplicaSet", "StatefulSet"}

template(item) := item.body if item.object.kind == "Pod"

else := object.get(item.body, template_path(item), {})

# containers gives each container and init container with its path.
containers(item) := [{"path": array.concat(path, ["spec", list, index]), "body": container} |
	some list in ["initContainers", "containers"]
	some index, container in spec[list]
] if {
	path := template_path(item)
	spec := template(item).spec
}

# is_selected_by holds if a Service sends its traffic to the object's pods.
is_selected_by(item, service) if {
	item.object.namespace == service.object.namespace
	count(service.body.spec.selector) > 0
	object.subset(template(item).metadata.labels, service.body.spec.selector)
}

# A rule that compares objects leaves out the upgrade that chartguard adds, and the other versions of a release.
are_applied_together(one, other) if {
	one.object.release == other.object.release
	one.step == other.step
}
