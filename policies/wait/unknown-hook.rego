# METADATA
# title: Helm drops an object whose hook it does not know
# description: >-
#   If helm.sh/hook lists an event that Helm does not know, Helm leaves the whole object out, with
#   one line in its log. Helm 2's events, which charts keep on purpose, are reported only for a CRD that nothing else makes.
#   Argo CD does the same with an object whose argocd.argoproj.io/hook it does not know.
# custom:
#   each: [dropped]
#   severity: warning
#   symptom: >-
#     info: skipping unknown hook
#   fix: >-
#     In helm.sh/hook, list only pre-install, post-install, pre-upgrade, post-upgrade, pre-delete,
#     post-delete, pre-rollback, post-rollback or test, with commas between them.
#   evidence: proved
package chartguard.rules.wait["unknown-hook"]

import data.chartguard.lib.say

report contains {
	"object": dropped.object,
	"path": ["metadata", "annotations", dropped.annotation],
	"message": sprintf("Argo CD never applies %s: it does not know the hook %q", [say.name(dropped.object), dropped.hook]),
	"symptom": "",
	"fix": "Write PreSync, Sync, PostSync, SyncFail, PreDelete, PostDelete or Skip, with exactly these capitals.",
} if {
	some dropped in input.dropped
	dropped.annotation != "helm.sh/hook"
}

report contains {
	"object": dropped.object,
	"path": ["metadata", "annotations", dropped.annotation],
	"message": sprintf("Helm never applies %s: it does not know the hook %q", [say.name(dropped.object), dropped.hook]),
} if {
	some dropped in input.dropped
	dropped.annotation == "helm.sh/hook"
	not dropped.hook in {"crd-install", "test-failure"}
}

report contains {
	"object": dropped.object,
	"path": ["metadata", "annotations", dropped.annotation],
	"key": dropped.hook,
	"chart_wide": true,
	"declared_only": true,
	"absence": "cluster",
	"message": sprintf("Helm never applies %s: only Helm 2 knows the hook %q", [say.name(dropped.object), dropped.hook]),
	"fix": "Move the CRD to crds/, without the annotation.",
} if {
	some dropped in input.dropped
	dropped.annotation == "helm.sh/hook"
	dropped.hook == "crd-install"
	dropped.absent == true
}
