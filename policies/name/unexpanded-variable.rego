# METADATA
# title: A variable refers to one that comes after it
# description: >-
#   The kubelet replaces $(NAME) in a variable's value only with those that stand before it in
#   `env`. A later one stays as that text.
# custom:
#   each: [objects]
#   kinds: [Deployment, StatefulSet, DaemonSet, Job, CronJob, Pod]
#   severity: warning
#   fix: >-
#     Move the variable that is referred to above the one that uses it.
package chartguard.rules.name["unexpanded-variable"]

import data.chartguard.lib.pod
import data.chartguard.lib.say

report contains {
	"object": item.object,
	"path": array.concat(container.path, ["env", index, "value"]),
	"key": name,
	"message": sprintf("the variable %s of container %q in %s gets the text $(%s), since %s is declared only after it", [variable.name, container.body.name, say.name(item.object), name, name]),
} if {
	some item in input.objects
	item.step.declared
	some container in pod.containers(item)
	some index, variable in container.body.env
	contains(variable.value, "$(")
	some match in regex.find_all_string_submatch_n(`(?:^|[^$])\$\(([-.\w]+)\)`, variable.value, -1)
	name := match[1]
	min([at | some at, other in container.body.env; other.name == name]) > index
}
