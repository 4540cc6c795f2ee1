# METADATA
# title: A Service's selector does not match the chart's pods
# description: >-
#   A Service whose selector matches no pod has no endpoints, and Kubernetes reports no error. Pods
#   may come from an operator or get labels at run time, so this is reported only if the same chart
#   has a workload that nearly matches and that the Service evidently belongs to. It is a note if
#   the only sign is that the chart has no other workload.
# custom:
#   each: [services]
#   absence: namespace
#   severity: warning
#   fix: >-
#     Give the Service's spec.selector the labels that the pods have.
#   evidence: proved
package chartguard.rules.service["no-pods"]

import data.chartguard.lib.say

report contains {
	"object": service.object,
	"path": ["spec", "selector", key],
	"message": sprintf("%s selects no pod: the pods of %s do not have its label %q", [say.name(service.object), say.name(miss.object), key]),
	"assumes": ["nothing labels the pods at run time"],
	"related": [{"object": miss.object, "note": "nearly matches"}],
} if {
	some service in input.services
	count(service.near_misses) > 0
	misses := [miss | some miss in service.near_misses; meant(service, miss)]
	miss := misses[0]
	key := array.concat(miss.differing, miss.missing)[0]
}

# With one workload there is little else that the Service could be for.
report contains {
	"object": service.object,
	"path": ["spec", "selector", miss.missing[0]],
	"severity": "note",
	"message": sprintf("%s selects no pod of the chart: those of %s do not have its label %q", [say.name(service.object), say.name(miss.object), miss.missing[0]]),
	"assumes": ["nothing labels the pods at run time, and nothing else makes pods for it"],
	"related": [{"object": miss.object, "note": "is the only workload"}],
} if {
	some service in input.services
	count(service.near_misses) == 1
	some miss in service.near_misses
	not belongs(service, miss)
	count(miss.differing) == 0
	not regex.match(set_at_run_time, concat(" ", miss.missing))
}

meant(service, miss) if {
	belongs(service, miss)
	every key in array.concat(miss.differing, miss.missing) {
		not regex.match(set_at_run_time, key)
	}
}

belongs(service, miss) if miss.object.name == service.object.name

belongs(_, miss) if {
	miss.has_ports
	not miss.selected
}

belongs(_, miss) if {
	miss.has_ports
	count(miss.matching) > 0
	count(miss.differing) == 0
}

# Leader election and rollout controllers put these on the pods that they choose.
set_at_run_time := `(?i)role|leader|master|primary|active|standby|state|status|hash|operator`
