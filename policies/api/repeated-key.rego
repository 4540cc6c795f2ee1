# METADATA
# title: A map has a key twice, and the first is lost
# description: >-
#   Helm's YAML reader keeps the last of two equal keys without a warning. What was only under the
#   first never reaches the cluster. Stricter readers, such as Kustomize and Flux's post-renderer,
#   refuse the manifest. A repeat that loses nothing, or only overrides a scalar, is a note.
# custom:
#   each: [violations]
#   severity: warning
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
	"message": sprintf("in %s, %s %s", [say.name(violation.object), violation.field, violation.detail]),
	"symptom": "",
	"also_latent": true,
	"fix": violation.fix,
} if {
	some violation in input.violations
	violation.reason == "repeated-key"
}

severity(violation) := "note" if violation.tolerated

else := "warning"
