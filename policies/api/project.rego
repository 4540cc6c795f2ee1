# METADATA
# title: An Application's project forbids a kind or a source
# description: >-
#   A project of Argo CD allows no cluster-scoped kind unless it lists it, and may rule out
#   namespaced ones too. One such object fails the whole sync, as does a repository that a change
#   takes off sourceRepos. The cluster must declare the project.
# custom:
#   each: [violations, faults]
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

report contains {
	"place": fault.place,
	"key": concat(" ", [fault.subject, fault.cause]),
	"message": sprintf("%s no longer syncs: the project %q does not allow its repository %s any more", [fault.subject, fault.names[0], fault.cause]),
	"assumes": ["no repository Secret of the cluster adds it to the project"],
	"symptom": "is not permitted in project",
	"fix": "Keep the repository in the project's sourceRepos, or move the Application to another project.",
} if {
	some fault in input.faults
	fault.kind == "forbidden-source"
}
