# METADATA
# title: A hook's script creates an object that is there already
# description: >-
#   `kubectl create` fails if the object exists. Helm does not delete what a hook's script has
#   made, so a hook that runs on both install and upgrade works only the first time.
# custom:
#   each: [needs]
#   severity: warning
#   symptom: Error from server (AlreadyExists); BackoffLimitExceeded
#   fix: >-
#     Create the object only if `kubectl get` does not find it. Where its content may be replaced,
#     pipe `kubectl create --dry-run=client -o yaml` into `kubectl apply -f -`.
#   evidence: reasoned
package chartguard.rules.wait["already-exists"]

import data.chartguard.lib.say

report contains {
	"object": need.object,
	"path": need.path,
	"key": need.kind,
	"severity": say.at_most_warning(need.step),
	"message": sprintf("%s: %s creates %s, which exists by then", [say.refused(need.step), say.name(need.object), say.name(need)]),
	"assumes": ["the script runs as it reads"],
} if {
	some need in input.needs
	need.state == "exists"
	need.object.phase != "regular"
}
