# METADATA
# description: What happens to an install, an upgrade or a sync when a workload's pods never get ready.
package chartguard.lib.stall

outcome(fact) := "the sync never gets healthy" if fact.step.deployer == "argocd"

else := "the pods never get ready" if {
	fact.step.deployer == "kubectl"
}

else := sprintf("the %s hook times out", [fact.object.phase]) if {
	fact.object.phase != "regular"
}

else := "Helm reports success while the pods are stuck" if {
	fact.gate.awaited == "none"
}

else := "--wait times out"

symptom(fact) := "" if fact.step.deployer != "helm"

else := sprintf("failed %s: timed out waiting for the condition", [fact.object.phase]) if {
	fact.object.phase != "regular"
}

else := "" if {
	fact.gate.awaited == "none"
}

else := "context deadline exceeded"

# Helm 3 lets one pod of a DaemonSet be unavailable, so on one node it waits for none.
assumes(fact) := ["more than one node (set the number with --nodes)"] if fact.gate == {"awaited": "some", "pods": 0}

else := []

# A need that was read from a script, or guessed, rests on that reading.
inferred(need, needed) := [sprintf("%s %q is needed: %s", [needed.kind, needed.name, need.inferred]) | need.inferred != ""]
