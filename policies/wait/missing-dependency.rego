# METADATA
# title: A release waits for one that nothing declares
# description: >-
#   Flux starts a HelmRelease or a Kustomization only when all in its dependsOn are ready, and looks
#   for each in its own namespace unless the entry names another. One that does not exist is waited
#   for without end. helmfile refuses to run at all if an entry of needs is no release.
# custom:
#   each: [faults]
#   severity: error
#   symptom: dependency not found
#   fix: Remove the entry, or add what it names to this cluster.
#   evidence: reasoned
package chartguard.rules.wait["missing-dependency"]

report contains {
	"place": fault.place,
	"key": concat(" ", [fault.subject, fault.names[0]]),
	"message": sprintf("%s never starts: it waits for the %s %s, which this cluster does not have%s", [fault.subject, fault.cause, fault.names[0], hint(fault)]),
	"assumes": ["it is not made by hand or from another repository" | fault.step.tool == "flux"],
	"fix": concat("", [sprintf("Name %s, with its namespace if that is another.", [meant]) | meant := fault.names[1]]),
} if {
	some fault in input.faults
	fault.kind == "missing-dependency"
}

hint(fault) := concat("", [sprintf("; it has %s", [meant]) | meant := fault.names[1]])
