# METADATA
# title: A role's rule names a resource that does not exist
# description: >-
#   The API server takes any word in a rule. Resources are plural and in lower case, so a rule for
#   `configmap` or `Secrets` grants nothing.
# custom:
#   each: [objects]
#   kinds: [Role, ClusterRole, MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
#   severity: note
#   fix: >-
#     Name the resource as `kubectl api-resources` lists it.
package chartguard.rules.api["unknown-resource"]

import data.chartguard.lib.say

report contains {
	"object": item.object,
	"path": ["rules", index, "resources", at],
	"key": written,
	"also_latent": true,
	"message": sprintf("a rule of %s grants nothing for %q, since the resource is called %s", [say.name(item.object), written, meant]),
	"fix": sprintf("Write %s.", [meant]),
} if {
	some item in input.objects
	item.step.declared
	some index, rule in item.body.rules
	some at, written in rule.resources
	not written in resources
	some ending in ["", "s", "es"]
	meant := concat("", [regex.replace(lower(written), "y$", "ie"), ending])
	meant in resources
	not meant in rule.resources
	some group in rule.apiGroups
	regex.match(`^(|apps|batch|policy|autoscaling|.*\.k8s\.io)$`, group)
}

report contains {
	"object": item.object,
	"path": array.concat(path, ["resources", at]),
	"key": written,
	"also_latent": true,
	"message": sprintf("a rule of %s has no effect for %q, since no resource has such a name", [say.name(item.object), written]),
} if {
	some item in input.objects
	item.step.declared
	some path, rule in rules_of(item.body)
	some at, written in rule.resources
	regex.match(`["',; ]`, written)
}

report contains {
	"object": item.object,
	"path": ["rules", index, list],
	"key": list,
	"also_latent": true,
	"message": sprintf("a rule of %s grants nothing, since its verbs and its resources are mixed up", [say.name(item.object)]),
	"fix": "List what may be done under verbs, and what it may be done to under resources.",
} if {
	some item in input.objects
	item.step.declared
	some index, rule in item.body.rules
	some list, pattern in {"resources": `^(get|list|watch|create|update|patch|delete)$`, "verbs": `^[a-z]+s$`}
	count(rule[list]) > 0
	every word in rule[list] {
		regex.match(pattern, word)
	}
}

report contains {
	"object": item.object,
	"path": ["rules", index, "apiGroups", at],
	"key": written,
	"also_latent": true,
	"message": sprintf("a rule of %s grants nothing, since the API group %q is called %q", [say.name(item.object), written, meant]),
	"fix": sprintf("Write %q.", [meant]),
} if {
	some item in input.objects
	item.step.declared
	some index, rule in item.body.rules
	some at, written in rule.apiGroups
	meant := group_meant(written)
	not meant in rule.apiGroups
	not "*" in rule.apiGroups
}

group_meant(written) := "" if written in {"core", "v1"}

else := split(written, "/")[0] if contains(written, "/")

else := concat("", [written, ".k8s.io"]) if {
	written in {"admissionregistration", "apiextensions", "coordination", "discovery", "metrics", "networking", "storage"}
}

rules_of(body) := {["rules", index]: rule | some index, rule in body.rules} if body.rules

else := {["webhooks", at, "rules", index]: rule | some at, webhook in body.webhooks; some index, rule in webhook.rules}

resources := {
	"clusterrolebindings", "clusterroles", "configmaps", "cronjobs", "customresourcedefinitions", "daemonsets", "deployments",
	"endpoints", "endpointslices", "events", "horizontalpodautoscalers", "ingressclasses", "ingresses", "jobs", "leases",
	"limitranges", "mutatingwebhookconfigurations", "namespaces", "networkpolicies", "nodes", "persistentvolumeclaims",
	"persistentvolumes", "poddisruptionbudgets", "pods", "priorityclasses", "replicasets", "replicationcontrollers",
	"resourcequotas", "rolebindings", "roles", "secrets", "serviceaccounts", "services", "statefulsets", "storageclasses",
	"subjectaccessreviews", "tokenreviews", "validatingwebhookconfigurations", "volumeattachments",
}
