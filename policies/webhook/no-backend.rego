# METADATA
# title: The API server cannot reach the Service of a webhook or an APIService
# description: >-
#   A webhook with failurePolicy Fail makes every matching write in the cluster fail if its
#   Service is missing, lacks the port or selects no pod, or if a NetworkPolicy closes that port.
#   An APIService then breaks discovery, and a CRD's conversion the reading of its objects.
# custom:
#   each: [broken_calls]
#   absence: namespace
#   severity: warning
#   symptom: >-
#     failed calling webhook: no endpoints available for service
#   fix: >-
#     Put the object under the same `if` as its Service and its workload, and give it that
#     Service's name, namespace and port. The Service's selector must match the pods.
#   evidence: proved
package chartguard.rules.webhook["no-backend"]

import data.chartguard.lib.call
import data.chartguard.lib.say

report contains object.union(call.finding(broken, lack(broken)), {
	"assumes": ["nothing outside the checked releases supplies it"],
	"fix": fix(broken),
	"symptom": symptom(broken),
}) if {
	some broken in input.broken_calls
	call.matters(broken)
}

lack(broken) := "which the chart does not create" if broken.problem == "no-service"

else := sprintf("in the namespace %q, while the chart makes it in %q", [broken.namespace, broken.by[0].namespace]) if {
	broken.problem == "other-namespace"
}

else := sprintf("which does not have the port that it calls, %d", [broken.port]) if {
	broken.problem == "no-port"
}

else := "which has no pod behind it" if {
	broken.problem == "no-pods"
}

else := sprintf("whose pods %s closes on that port", [say.name(broken.by[0])]) if {
	broken.problem == "blocked"
}

fix(broken) := "Add an ingress rule for the container's port, with no `from`: the API server is no pod." if broken.problem == "blocked"

else := ""

symptom(broken) := "unable to retrieve the complete list of server APIs" if broken.object.kind == "APIService"

else := "conversion webhook failed" if {
	broken.webhook == ""
}

else := "failed calling webhook: context deadline exceeded" if {
	broken.problem == "blocked"
}

else := "failed calling webhook: no endpoints available for service"
