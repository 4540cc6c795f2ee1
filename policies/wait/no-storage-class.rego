# METADATA
# title: A claim names no storage class, and the cluster has no default
# description: >-
#   A claim without storageClassName gets the cluster's default class. If there is none it stays
#   Pending, and so does every pod that mounts it.
# custom:
#   each: [claims]
#   absence: cluster
#   severity: error
#   symptom: >-
#     PVC is not Bound. phase: Pending; context deadline exceeded
#   fix: >-
#     Set the claim's storageClassName to a class that `kubectl get storageclass` lists.
#   evidence: proved
package chartguard.rules.wait["no-storage-class"]

import data.chartguard.lib.say

report contains {
	"object": claim.object,
	"path": claim.path,
	"severity": say.grade(claim.step),
	"message": sprintf("%s stays Pending: it names no storage class, and the cluster has no default", [say.name(claim.object)]),
	"knob": "(?i)^storageClass(Name)?$",
} if {
	input.cluster.storage_binding == "none"
	some claim in input.claims
	claim.class == "default"
	claim.binding == ""
	matters(claim)
}

matters(claim) if claim.awaited

matters(claim) if count(claim.running) > 0
