# METADATA
# title: Releases wait for each other
# description: >-
#   Each waits until the next is ready, so none starts. Under Flux a cycle may run through several
#   kinds: a Kustomization with wait or healthChecks is ready only when the HelmReleases and
#   Kustomizations that it applies are, so none of those may depend on it.
# custom:
#   each: [faults]
#   severity: error
#   symptom: dependency is not ready
#   fix: Remove one of these dependencies, or move what both need into a release of its own.
#   evidence: reasoned
package chartguard.rules.wait["dependency-cycle"]

report contains {
	"place": fault.place,
	"key": concat(" ", sort(fault.names)),
	"message": sprintf("%s never starts: it waits for itself%s", [fault.subject, through(fault)]),
	"steps": [sprintf("%s waits for %s", [name, fault.names[(i + 1) % count(fault.names)]]) | some i, name in fault.names],
} if {
	some fault in input.faults
	fault.kind == "dependency-cycle"
}

through(fault) := sprintf(", through %s", [concat(", ", array.slice(fault.names, 1, count(fault.names)))]) if count(fault.names) > 1

else := ""
