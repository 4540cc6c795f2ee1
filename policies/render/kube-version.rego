# METADATA
# title: The chart does not support the cluster's version
# description: >-
#   Helm compares kubeVersion in Chart.yaml with the cluster's version. A range without -0 on its
#   bounds also refuses the versions of managed clusters, such as v1.30.2-eks-1552ad0, whose
#   suffix counts as a prerelease.
# custom:
#   each: [faults]
#   severity: error
#   symptom: chart requires kubeVersion which is incompatible with Kubernetes
#   fix: >-
#     Widen kubeVersion in Chart.yaml and end each bound with -0, as in >=1.25.0-0, or set your
#     cluster's version with --kube-version.
#   evidence: proved
package chartguard.rules.render["kube-version"]

import data.chartguard.lib.say

report contains {
	"place": fault.place,
	"key": fault.expression,
	"value": fault.value,
	"severity": say.grade(fault.step),
	"message": fault.cause,
	"symptom": fault.symptom,
} if {
	some fault in input.faults
	fault.kind == "kube-version"
}
