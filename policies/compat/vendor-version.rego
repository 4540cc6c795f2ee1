# METADATA
# title: A test of the cluster's version goes wrong on EKS and GKE
# description: >-
#   Those clusters report a version such as v1.30.2-eks-1, and a minor version such as 30+. To
#   `semverCompare` the first is a pre-release, which meets no constraint without a suffix of its
#   own, and the second is no number. The chart then takes its branch for old clusters.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     End the constraint with `-0`, as in `semverCompare ">=1.21-0"
#     .Capabilities.KubeVersion.Version`.
package chartguard.rules.compat["vendor-version"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("on EKS and GKE this takes the branch for old clusters: %s", [setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "vendor-version"
}
