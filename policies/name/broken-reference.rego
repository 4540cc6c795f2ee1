# METADATA
# title: A change breaks a reference that led to a declared object
# description: >-
#   An object that no file declares is usually taken to exist elsewhere. This is reported if a
#   reference led to a declared object before a change, and leads to nothing after it: a pod or a
#   route names another object, a Service or its port goes while a route uses it, or a release
#   moves to a namespace that nothing creates. It is a note if the objects suggest a switch to one
#   that is managed elsewhere: the old object goes too, or is a Secret, and the new name is unlike
#   the old one.
# custom:
#   each: [broken_references]
#   severity: warning
#   fix: >-
#     Change the reference and its target together. If the cluster has the object already, pass it
#     with --existing.
#   evidence: reasoned
package chartguard.rules.name["broken-reference"]

import data.chartguard.lib.say

report contains {
	"object": reference.object,
	"path": reference.path,
	"key": concat(" ", [reference.kind, reference.name]),
	"severity": severity(reference),
	"message": sprintf("%s now names %s, which nothing declares; before this change it had %q", [say.name(reference.object), say.name(reference), reference.former.name]),
	"assumes": [made_nowhere_else(reference)],
	"fix": sprintf("Name %q again, or declare %s. If the cluster has it already, pass it with --existing.", [reference.former.name, say.name(reference)]),
	"related": [{"object": reference.former, "note": "was named before"}],
	"absence": "namespace",
	"declared_only": true,
} if {
	some reference in input.broken_references
	reference.cause == "redirected"
}

report contains {
	"object": reference.object,
	"path": reference.path,
	"key": concat(" ", [reference.kind, reference.name]),
	"message": sprintf("%s still names %s, which this change deletes", [say.name(reference.object), say.name(reference)]),
	"assumes": [made_nowhere_else(reference)],
	"fix": sprintf("Keep %s under its name, or change this reference together with it.", [say.name(reference)]),
	"related": [{"object": reference.former, "note": "is deleted"}],
	"declared_only": true,
} if {
	some reference in input.broken_references
	reference.cause == "removed"
}

report contains {
	"object": reference.object,
	"path": reference.path,
	"key": concat(" ", [reference.kind, reference.name, reference.port]),
	"message": sprintf("%s loses a backend with this change: %s has no port %s", [say.name(reference.object), say.name(reference), reference.port]),
	"fix": say.one_of("Use one of its ports", reference.ports),
	"related": [{"object": reference.former, "note": "lacks the port"}],
	"declared_only": true,
} if {
	some reference in input.broken_references
	reference.cause == "no-port"
}

report contains {
	"object": reference.object,
	"path": reference.path,
	"key": concat(" ", [reference.kind, reference.name]),
	"chart_wide": true,
	"severity": severity(reference),
	"message": sprintf("%s moves from the namespace %q to %q, which nothing declares or creates", [say.name(reference.object), reference.former.name, reference.name]),
	"symptom": sprintf("namespaces %q not found", [reference.name]),
	"assumes": [made_nowhere_else(reference)],
	"fix": sprintf("Name %q again, declare %s, or have the deployer create it.", [reference.former.name, say.name(reference)]),
	"related": [{"object": reference.former, "note": "was named before"}],
	"absence": "cluster",
	"declared_only": true,
} if {
	some reference in input.broken_references
	reference.cause == "moved"
}

made_nowhere_else(reference) := sprintf("nothing outside the repository makes %s", [say.name(reference)])

severity(reference) := "warning" if reference.similar

# Secrets are often kept out of a repository, and a chart may go on making its own beside the one that it is given.
else := "warning" if {
	reference.still_declared
	reference.kind != "Secret"
}

else := "note"
