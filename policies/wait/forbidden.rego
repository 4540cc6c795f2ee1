# METADATA
# title: A script asks the API server for what its account may not do
# description: >-
#   A script's kubectl runs with the roles of the pod's ServiceAccount. `kubectl apply` needs
#   patch once its object exists, `kubectl wait` needs list, and a cluster-scoped kind needs a
#   ClusterRoleBinding. This is reported if the script cannot succeed without the request, and the
#   chart makes the account and each role that is bound to it. A request under a condition is a note.
# custom:
#   each: [needs]
#   absence: namespace
#   severity: warning
#   symptom: Error from server (Forbidden); BackoffLimitExceeded
#   fix: >-
#     Add the verb and the resource, with its API group, to a role that is bound to the account in
#     the object's namespace.
#   evidence: reasoned
package chartguard.rules.wait.forbidden

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": need.object,
	"path": need.path,
	"key": need.state,
	# Whoever turns the token off means to.
	"declared_only": need.state == "no-token",
	"severity": severity(need),
	"message": sprintf("%s: %s %s", [outcome(need), say.name(need.object), problem(need)]),
	"assumes": array.concat([need.inferred], [sprintf("nothing else binds a role to %s", [say.name(need)]) | need.state == "forbidden"]),
	"symptom": symptom(need),
	"fix": fix(need),
	"related": [{"object": account, "note": "is its account"} | some account in need.provider],
} if {
	some need in input.needs
}

severity(need) := "note" if need.conditional

else := "warning"

outcome(need) := "a request fails when the script comes to it" if need.conditional

else := stall.outcome(need)

problem(need) := sprintf("runs as %s, which may not %s", [say.name(need), need.detail]) if need.state == "forbidden"

else := "calls the API server, and has no token mounted" if {
	need.state == "no-token"
}

symptom(need) := "The connection to the server localhost:8080 was refused" if need.state == "no-token"

else := "Error from server (Forbidden); BackoffLimitExceeded"

fix(need) := "Set automountServiceAccountToken to true in the pod's spec." if need.state == "no-token"

else := ""
