# METADATA
# title: A pod needs a key that its Secret or ConfigMap lacks
# description: >-
#   The kubelet does not start a container whose variable or volume item names a key that is not
#   there, unless the reference is optional.
# custom:
#   each: [needs]
#   severity: error
#   symptom: couldn't find key
#   fix: >-
#     Add the key to the data of the object that the message names.
#   evidence: reasoned
package chartguard.rules.wait["missing-key"]

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains {
	"object": need.object,
	"path": need.path,
	"key": need.key,
	"severity": say.grade(need.step),
	"message": sprintf("%s: %s needs the key %q, which %s lacks", [stall.outcome(need), say.name(need.object), need.key, say.name(need)]),
	"symptom": sprintf("couldn't find key %s in %s %s/%s", [need.key, need.kind, need.object.namespace, need.name]),
	"related": [{"object": provider, "note": "lacks the key"} | some provider in need.provider],
} if {
	some need in input.needs
	need.state == "no-key"
	not need.delegated
}
