# METADATA
# title: The release is too large for Helm to store
# description: >-
#   Helm keeps each release in one Secret: the manifests, and every file of the chart that
#   .helmignore does not exclude, compressed. A Secret holds 1 MiB. An archive or an image in the
#   chart's folder is the usual cause. A subchart's files are not stored.
# custom:
#   each: [faults]
#   severity: error
#   symptom: "Secret sh.helm.release.v1 is invalid: data: Too long"
#   fix: List the files that no template needs in .helmignore, or split the chart into two releases.
#   evidence: proved
package chartguard.rules.render["too-large"]

import data.chartguard.lib.say

report contains {
	"place": fault.place,
	"chart_wide": true,
	"message": sprintf("%s: %s; this is its largest file", [say.refused(fault.step), fault.cause]),
	"assumes": ["the deployer takes the chart with all of these files, and HELM_DRIVER is not sql"],
} if {
	some fault in input.faults
	fault.kind == "too-large"
}
