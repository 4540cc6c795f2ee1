# METADATA
# title: The chart creates a Namespace after it is needed
# description: >-
#   Pre-install hooks come before all regular objects, Namespaces included, and the API server
#   refuses an object whose namespace is not there. The release's own namespace is needed earlier
#   still, for the Secret in which Helm stores the release. Creating it by hand does not help while
#   the chart has it too, since Helm refuses to install over an object that lacks its ownership
#   labels.
# custom:
#   each: [late_namespaces]
#   severity: error
#   symptom: namespaces not found; exists and cannot be imported into the current release
#   fix: >-
#     Remove the Namespace from the chart, and create it before the install. Where it is installed,
#     first release it with helm.sh/resource-policy: keep, or Helm deletes it.
#   evidence: proved
package chartguard.rules.api["late-namespace"]

import data.chartguard.lib.order
import data.chartguard.lib.say

report contains {
	"object": late.object,
	"path": ["metadata", "namespace"],
	"severity": severity(late),
	"message": sprintf("%s: %s is applied before its %s", [say.refused(late.step), say.name(late.object), say.name(late.namespace)]),
	"symptom": sprintf("namespaces %q not found", [late.namespace.name]),
	"assumes": ["the namespace does not exist yet"],
	"related": [{"object": late.namespace, "note": "is applied later"}],
} if {
	some late in input.late_namespaces
	late.object != late.namespace
}

report contains {
	"object": late.object,
	"path": ["metadata", "name"],
	"severity": "warning",
	# Whoever switches that on keeps the release elsewhere, or only renders the chart.
	"declared_only": true,
	"message": sprintf("%s: the chart creates %s, which must exist before the release can be installed into it", [say.refused(late.step), say.name(late.namespace)]),
	"symptom": "exists and cannot be imported into the current release: invalid ownership metadata",
	"assumes": ["the namespace was created without Helm's ownership labels, and --take-ownership is not given"],
	"fix": "Take the Namespace out of the chart, and install with --create-namespace.",
} if {
	some late in input.late_namespaces
	late.object == late.namespace
	not late.step.creates_namespace
}

# Helm 4 applies the chart's Namespace over the one that it has just made.
report contains {
	"object": late.object,
	"path": ["metadata", "name"],
	"severity": "warning",
	"declared_only": true,
	"message": sprintf("%s: Helm creates %s for --create-namespace, and then again for the chart", [say.refused(late.step), say.name(late.namespace)]),
	"symptom": sprintf("namespaces %q already exists", [late.namespace.name]),
	"fix": "Take the Namespace out of the chart.",
} if {
	some late in input.late_namespaces
	late.object == late.namespace
	late.step.creates_namespace
	not late.step.server_side
}

severity(late) := "error" if {
	late.namespace.phase == "regular"
	not order.is_about_new_cluster(late.step, late.object, late.namespace)
} else := "warning"
