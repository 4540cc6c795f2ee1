# METADATA
# title: A map has a key twice, and the first is lost
# description: >-
#   Helm's YAML reader keeps the last of two equal keys without a warning. What was only under the
#   first never reaches the cluster. Stricter readers, such as Kustomize and Flux's post-renderer,
#   refuse the manifest. A repeat that loses nothing, or only overrides a scalar, is a note.
# custom:
#   each: [violations]
#   severity: error
#   about: shape
#   symptom: mapping key already defined
#   fix: Write the key once, merging the two values if both are meant.
#   evidence: proved
package chartguard.rules.api["repeated-key"]

import data.chartguard.lib.refusal
import data.chartguard.lib.say

report contains {
	"object": violation.object,
	"path": violation.path,
	"key": refusal.cause(violation),
	"severity": severity(violation),
	"message": sprintf("%sin %s, %s %s%s", [outcome(violation), say.name(violation.object), violation.field, violation.detail, harm(violation)]),
	"symptom": concat("", ["error while running post render on files: mapping key already defined" | is_post_rendered(violation)]),
	"also_latent": true,
	"fix": violation.fix,
} if {
	some violation in input.violations
	violation.reason == "repeated-key"
}

# Flux labels every object with a post-renderer, even if the release declares none.
is_post_rendered(violation) if {
	violation.step.tool == "flux"
	violation.step.deployer == "helm"
	violation.object.phase == "regular"
}

outcome(violation) := sprintf("%s in Flux's post-renderer: ", [say.refused(violation.step)]) if is_post_rendered(violation)

else := ""

severity(violation) := "error" if is_post_rendered(violation)

else := "note" if violation.tolerated

else := "warning"

harm(violation) := "; Flux and kustomize refuse such a manifest" if severity(violation) == "note"

else := ""
