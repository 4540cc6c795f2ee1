# METADATA
# title: A custom resource comes before its CRD
# description: >-
#   Helm asks the cluster for the kind of every regular object before it applies any, hooks
#   included. So a CRD under templates/, or in a pre-install hook, is too late for a custom
#   resource of the same release. The folder crds/ is applied first, but only by an install, never
#   by an upgrade.
# custom:
#   each: [unserved]
#   severity: error
#   symptom: no matches for kind; ensure CRDs are installed first
#   fix: >-
#     Move the CRD to crds/, or make the custom resource a post-install hook.
#     Where it is installed, first release it with helm.sh/resource-policy: keep, or Helm deletes it.
#   evidence: proved
package chartguard.rules.webhook["crd-order"]

import data.chartguard.lib.say

report contains {
	"object": unserved.object,
	"path": ["kind"],
	"severity": severity(unserved),
	"message": sprintf("%s: the kind of %s is not known yet, since %s", [say.refused(unserved.step), say.name(unserved.object), because(unserved, crd)]),
	"symptom": sprintf("no matches for kind %q in version %q", [unserved.object.kind, unserved.api_version]),
	"assumes": ["the CRD is not in the cluster yet" | unserved.reason != "crd-later"],
	"fix": fix(unserved, crd),
	"related": [{"object": crd, "note": "defines the kind"}],
} if {
	some unserved in input.unserved
	some crd in unserved.crd
}

because(unserved, crd) := "an upgrade does not apply crds/" if unserved.reason == "crd-not-upgraded"

else := sprintf("nothing makes it wait for the release %q, which brings the CRD", [crd.release]) if unserved.reason == "crd-unordered"

else := sprintf("its CRD comes with the later release %q", [crd.release]) if {
	unserved.reason == "crd-later"
	crd.release != unserved.object.release
} else := "its CRD is applied only after the kind is looked up" if {
	unserved.reason == "crd-later"
}

severity(unserved) := "warning" if unserved.reason == "crd-unordered"

else := say.grade(unserved.step)

fix(unserved, crd) := "Apply the CRD with kubectl before the upgrade, or from a release of its own." if unserved.reason == "crd-not-upgraded"

else := sprintf("Deploy the release %q first.", [crd.release]) if crd.release != unserved.object.release

else := ""
