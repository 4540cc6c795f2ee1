# METADATA
# title: The chart makes a Namespace after it is needed
# description: >-
#   Pre-install hooks come before all regular objects, Namespaces included, and the API server
#   refuses an object whose namespace is not there. The release's own namespace is needed earlier
#   still, for Helm's record. Making it beforehand does not help, since Helm does not install
#   over an object that lacks its labels.
# custom:
#   each: [late_namespaces]
#   severity: error
#   symptom: namespaces not found; exists and cannot be imported into the current release
#   fix: Take the Namespace out of the chart and make it beforehand, or move what is in it to a later phase.
#   evidence: proved
package chartguard.rules.api["late-namespace"]

import data.chartguard.lib.say

report contains {
	"object": late.object,
	"path": ["metadata", "namespace"],
	"severity": severity(late.namespace),
	"message": sprintf("%s: %s is applied before its %s", [say.refused(late.step), say.name(late.object), say.name(late.namespace)]),
	"symptom": sprintf("namespaces %q not found", [late.namespace.name]),
	"assumes": ["the namespace does not exist yet"],
	"related": [{"object": late.namespace, "note": "comes later"}],
} if {
	some late in input.late_namespaces
	late.object != late.namespace
}

report contains {
	"object": late.object,
	"path": ["metadata", "name"],
	"severity": "warning",
	"message": sprintf("%s: the chart makes %s, which must exist before the release can be installed into it", [say.refused(late.step), say.name(late.namespace)]),
	"symptom": "exists and cannot be imported into the current release: invalid ownership metadata",
	"assumes": ["the namespace was made without Helm's ownership labels, and --take-ownership is not given"],
	"fix": "Take the Namespace out of the chart, and install with --create-namespace.",
} if {
	some late in input.late_namespaces
	late.object == late.namespace
}

severity(namespace) := "error" if namespace.phase == "regular"

else := "warning"
