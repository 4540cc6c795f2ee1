# METADATA
# title: An uninstall deletes what the release did not make
# description: >-
#   Helm deletes a CRD or a Namespace that is among a chart's templates. With the CRD go all objects of
#   its kind in the cluster, and with the Namespace all that is in it, whoever made them.
# custom:
#   each: [objects]
#   kinds: [CustomResourceDefinition, Namespace]
#   severity: note
#   fix: "Give it the annotation helm.sh/resource-policy: keep."
package chartguard.rules.rollout["uninstall-loss"]

import data.chartguard.lib.say

report contains {
	"object": item.object,
	"path": ["metadata", "name"],
	"key": item.object.kind,
	"chart_wide": true,
	"message": sprintf("an uninstall deletes %s, and with it %s", [say.name(item.object), contents[item.object.kind]]),
} if {
	some item in input.objects
	item.step.declared
	item.step.deployer == "helm"

	# A change that removes a deployer's release is checked for what that takes with it.
	item.step.tool == ""
	item.object.phase == "regular"
	not item.body.metadata.annotations["helm.sh/resource-policy"] == "keep"
}

contents := {"CustomResourceDefinition": "all objects of its kind in the cluster", "Namespace": "all that others have put into it"}
