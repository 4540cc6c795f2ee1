# METADATA
# title: A container mounts a volume that the pod does not have
# description: >-
#   Each volumeMount must name a volume of its pod, or a claim template of its StatefulSet. A
#   toggle that removes the volume and leaves the mount is the usual cause.
# custom:
#   each: [violations]
#   severity: error
#   about: shape
#   symptom: >-
#     volumeMounts[0].name: Not found
#   fix: >-
#     Put the volumeMount under the same `if` as its volume.
#   evidence: proved
package chartguard.rules.api["missing-volume"]

import data.chartguard.lib.refusal

report contains refusal.finding(violation) if {
	some violation in input.violations
	violation.reason == "missing-volume"
}
