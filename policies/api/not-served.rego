# METADATA
# title: The cluster does not serve an apiVersion or a kind
# description: >-
#   Helm looks every kind up in the cluster before it applies anything. It fails on an API that
#   Kubernetes has removed, on one that is newer than the cluster, and on a misspelt kind. The
#   cluster's version is that of --kube-version, by default the newest known.
# custom:
#   each: [unserved]
#   severity: error
#   symptom: no matches for kind in version
#   fix: Change apiVersion to one that `kubectl api-resources` lists for the kind.
#   evidence: proved
package chartguard.rules.api["not-served"]

import data.chartguard.lib.say

report contains {
	"object": unserved.object,
	"path": ["apiVersion"],
	"severity": severity(unserved),
	"message": sprintf("%s: %s has the apiVersion %s, %s", [say.refused(unserved.step), say.name(unserved.object), unserved.api_version, because(unserved)]),
	"symptom": sprintf("no matches for kind %q in version %q", [unserved.object.kind, unserved.api_version]),
	"assumes": assumes(unserved),
	"fix": fix(unserved),
	# A toggle for a kind that is gone altogether is there for older clusters.
	"declared_only": [unserved.reason, unserved.instead] == ["removed", ""],
} if {
	some unserved in input.unserved
}

# Whoever runs the old version has an older cluster, unless that was upgraded under it.
report contains {
	"object": unserved.object,
	"path": ["apiVersion"],
	"key": "stored",
	"severity": "note",
	"message": sprintf("the upgrade fails from Kubernetes 1.%d on: the release's last revision has %s as %s, and Helm reads that too", [unserved.minor, say.name(unserved.object), unserved.api_version]),
	"symptom": "current release manifest contains removed kubernetes api(s)",
	"fix": "Upgrade the release before the cluster. If it is too late for that, run the Helm plugin mapkubeapis first.",
} if {
	some unserved in input.unserved
	unserved.reason == "stored"
}

because(unserved) := sprintf("which Kubernetes 1.%d removed", [unserved.minor]) if unserved.reason == "removed"

else := sprintf("which needs Kubernetes 1.%d or later", [unserved.minor]) if {
	unserved.reason == "too-new"
}

else := "which is disabled in a cluster by default" if {
	unserved.reason == "opt-in"
}

else := "which has no such kind" if {
	unserved.reason == "no-such-kind"
}

else := "which its CRD does not serve" if {
	unserved.reason == "version-not-served"
}

severity(unserved) := "warning" if unserved.reason == "opt-in"

else := say.grade(unserved.step)

assumes(unserved) := ["the cluster has not enabled it (if it has, pass it with --api-versions)"] if unserved.reason == "opt-in"

else := [sprintf("Kubernetes 1.%d (set yours with --kube-version)", [input.cluster.kube_minor]) | unserved.minor > 0]

fix(unserved) := sprintf("Use %s, and adapt the fields that changed with it.", [unserved.instead]) if unserved.instead != ""

else := "Check the kind's spelling." if {
	unserved.reason == "no-such-kind"
}

else := "Leave the object out on this cluster: no other apiVersion has its kind."
