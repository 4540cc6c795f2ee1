# METADATA
# title: One key of a ConfigMap or a Secret reaches no container
# description: >-
#   The chart's containers take this object's keys one by one, and take nearly all of them. What a
#   user sets for the key that is left has no effect. An object that is mounted, or taken whole, is
#   left alone.
# custom:
#   reads: [objects]
#   kinds: [ConfigMap, Secret, Deployment, StatefulSet, DaemonSet, Job, CronJob, Pod]
#   only_with: [ConfigMap, Secret]
#   absence: namespace
#   severity: note
#   fix: >-
#     Give the key to a container as a variable, or remove it.
package chartguard.rules.name["unused-key"]

import data.chartguard.lib.pod
import data.chartguard.lib.say

report contains {
	"object": item.object,
	"path": [section, unused[0]],
	"message": sprintf("no container takes the key %q of %s, though they take its %d others", [unused[0], say.name(item.object), count(keys) - 1]),
} if {
	some item in input.objects
	item.step.declared
	field := {"ConfigMap": "configMapKeyRef", "Secret": "secretKeyRef"}[item.object.kind]
	some section in ["data", "stringData"]
	keys := object.keys(item.body[section])
	count(keys) > 3
	taken := {reference.key | some source in sources; reference := source[field]; reference.name == item.object.name}
	unused := [key | some key in (keys - taken)]
	count(unused) == 1

	# Templates that take a key only when it is set make an empty one harmless.
	not item.body[section][unused[0]] in {"", null}
	not is_taken_whole(item.object.name)
}

containers := [container.body | some item in input.objects; some container in pod.containers(item)]

sources contains variable.valueFrom if {
	some container in containers
	some variable in container.env
}

is_taken_whole(name) if containers[_].envFrom[_][_].name == name

is_taken_whole(name) if {
	some item in input.objects
	contains(json.marshal(pod.template(item).spec.volumes), json.marshal(name))
}
