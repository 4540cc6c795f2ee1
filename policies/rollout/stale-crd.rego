# METADATA
# title: An upgrade does not apply what has changed in crds/
# description: >-
#   Helm installs the files of crds/ once, and no upgrade touches them. A controller that watches a new
#   kind or version then does not start, and the API server drops the fields that the old schema
#   lacks. By default Flux creates a missing CRD, and changes none.
# custom:
#   each: [stale_crds]
#   about: upgrade
#   severity: warning
#   symptom: no matches for kind
#   fix: Apply the file with `kubectl apply --server-side` before the upgrade.
#   evidence: reasoned
package chartguard.rules.rollout["stale-crd"]

import data.chartguard.lib.say

report contains {
	"object": crd.object,
	"path": ["metadata", "name"],
	"key": crd.change,
	"chart_wide": true,
	"severity": severity(crd),
	"message": sprintf("the upgrade does not apply crds/, so the cluster %s", [lack(crd)]),
	"assumes": ["nobody applies the CRDs by hand first"],
	"fix": fix(crd.step),
	"related": [{"object": watcher, "note": "watches the kind"} | some watcher in crd.watchers],
} if {
	some crd in input.stale_crds
}

lack(crd) := sprintf("lacks the new %s", [say.name(crd.object)]) if crd.change == "new"

else := sprintf("does not serve %s of %s", [crd.version, say.name(crd.object)]) if crd.change == "version"

else := sprintf("keeps the old schema of %s", [say.name(crd.object)])

# Most versions of an operator change some schema, and work with the old one.
severity(crd) := "warning" if {
	crd.change != "other"
	count(crd.watchers) > 0
} else := "note"

fix(step) := "Set upgrade.crds to CreateReplace." if step.tool == "flux"

else := ""
