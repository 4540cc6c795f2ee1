# METADATA
# title: An Application's project forbids one of its kinds
# description: >-
#   A project of Argo CD allows no cluster-scoped kind unless it lists it, and may rule out
#   namespaced ones too. One such object fails the whole sync before its first wave. This is checked
#   if the AppProject is among the cluster's objects.
# custom:
#   each: [violations]
#   severity: error
#   symptom: resource is not permitted in project
#   fix: Allow the kind in the AppProject, or move the Application to another project.
#   evidence: reasoned
package chartguard.rules.api.project

import data.chartguard.lib.say

report contains {
	"object": violation.object,
	"path": violation.path,
	"message": sprintf("the sync fails: the project %q does not allow %s", [violation.detail, say.name(violation.object)]),
	"fix": violation.fix,
} if {
	some violation in input.violations
	violation.reason == "project"
}
