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
	not contains(written, "/")
	some ending in ["", "s", "es"]
	meant := concat("", [regex.replace(lower(written), "y$", "ie"), ending])
	meant in resources
	not meant in rule.resources
	some group in rule.apiGroups
	regex.match(`^(|apps|batch|policy|autoscaling|.*\.k8s\.io)$`, group)
}

report contains odd_name(item, ["rules", index, "resources", at], written) if {
	some item in input.objects
	item.step.declared
	some index, rule in item.body.rules
	some at, written in rule.resources
	is_odd(written)
}

report contains odd_name(item, ["webhooks", number, "rules", index, "resources", at], written) if {
	some item in input.objects
	item.step.declared
	some number, webhook in item.body.webhooks
	some index, rule in webhook.rules
	some at, written in rule.resources
	is_odd(written)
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
	some list in ["resources", "verbs"]
	holds_other_words(rule, list)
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

is_odd(name) if regex.match(`["',; ]`, name)

odd_name(item, path, written) := {
	"object": item.object,
	"path": path,
	"key": written,
	"also_latent": true,
	"message": sprintf("a rule of %s has no effect for %q, since no resource has such a name", [say.name(item.object), written]),
}

holds_other_words(rule, "resources") if {
	count(rule.resources) > 0
	every word in rule.resources {
		regex.match(`^(get|list|watch|create|update|patch|delete)$`, word)
	}
}

holds_other_words(rule, "verbs") if {
	count(rule.verbs) > 0
	every word in rule.verbs {
		regex.match(`^[a-z]+s$`, word)
	}
}

group_meant(written) := "" if written in {"core", "v1"}

else := split(written, "/")[0] if contains(written, "/")

else := concat("", [written, ".k8s.io"]) if {
	written in {"admissionregistration", "apiextensions", "coordination", "discovery", "metrics", "networking", "storage"}
}

resources := {
	"clusterrolebindings", "clusterroles", "configmaps", "cronjobs", "customresourcedefinitions", "daemonsets", "deployments",
	"endpoints", "endpointslices", "events", "horizontalpodautoscalers", "ingressclasses", "ingresses", "jobs", "leases",
	"limitranges", "mutatingwebhookconfigurations", "namespaces", "networkpolicies", "nodes", "persistentvolumeclaims",
	"persistentvolumes", "poddisruptionbudgets", "pods", "priorityclasses", "replicasets", "replicationcontrollers",
	"resourcequotas", "rolebindings", "roles", "secrets", "serviceaccounts", "services", "statefulsets", "storageclasses",
	"subjectaccessreviews", "tokenreviews", "validatingwebhookconfigurations", "volumeattachments",
}
