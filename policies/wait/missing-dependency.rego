# METADATA
# title: A release waits for one that nothing declares
# description: >-
#   Flux waits without end for an entry of dependsOn that does not exist, and looks in its own
#   namespace unless the entry names another. helmfile refuses to run if an entry of needs is no
#   release. Nor may a change remove a needed source, project, ConfigMap or Secret.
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
	"assumes": ["it is not made by hand or from another repository" | fault.step.tool in {"flux", "argocd"}],
	"fix": concat("", [sprintf("Name %s%s.", [meant, namespace_advice(fault)]) | meant := fault.names[1]]),
} if {
	some fault in input.faults
	fault.kind == "missing-dependency"
}

report contains {
	"place": fault.place,
	"key": concat(" ", [fault.subject, fault.cause]),
	"severity": loss.severity,
	"message": sprintf("%s needs the %s, which this change takes away: %s", [fault.subject, fault.cause, loss.outcome]),
	"assumes": ["it is not made by hand or from another repository"],
	"symptom": "",
	"fix": sprintf("Keep the %s, or name the one that takes its place.", [fault.cause]),
} if {
	some fault in input.faults
	fault.kind in {"pruned-object", "undeclared-object"}
	loss := losses[fault.kind]
}

losses := {
	"pruned-object": {"severity": "error", "outcome": "it is pruned, and nothing more is deployed"},
	"undeclared-object": {"severity": "warning", "outcome": "nothing prunes it, but a cluster that is built anew lacks it"},
}

namespace_advice(fault) := "" if fault.step.tool == "argocd"

else := ", with its namespace if that is another"

hint(fault) := concat("", [sprintf("; it has %s", [meant]) | meant := fault.names[1]])
