# METADATA
# title: A custom resource comes before its CRD
# description: >-
#   Helm asks the cluster for the kind of every regular object before it applies any, hooks
#   included. So a CRD under templates/, or in a pre-install hook, is too late for a custom
#   resource of the same release. The folder crds/ is applied first, but only by an install, never
#   by an upgrade. Between releases it is a race, which heals if the deployer retries. Flux applies
#   nothing of a Kustomization that has such a resource, not even the release that brings the CRD.
# custom:
#   each: [unserved]
#   severity: error
#   symptom: no matches for kind; ensure CRDs are installed first
#   fix: >-
#     Move the CRD to crds/, or make the custom resource a post-install hook.
#     Where it is installed, first release it with helm.sh/resource-policy: keep, or Helm deletes it.
#   evidence: proved
package chartguard.rules.webhook["crd-order"]

import data.chartguard.lib.order
import data.chartguard.lib.say

report contains {
	"object": unserved.object,
	"path": ["kind"],
	"severity": severity(unserved, crd),
	"message": sprintf("%s: the kind of %s is not known yet, since %s", [say.refused(unserved.step), say.name(unserved.object), because(unserved, crd)]),
	"symptom": sprintf("no matches for kind %q in version %q", [unserved.object.kind, unserved.api_version]),
	"assumes": ["the CRD is not in the cluster yet" | may_exist(unserved, crd)],
	"fix": fix(unserved, crd),
	"related": [{"object": crd, "note": "defines the kind"}],
	"key": concat("", [crd.release | is_between_releases(unserved, crd)]),
	"chart_wide": count([true | is_between_releases(unserved, crd)]) > 0,
} if {
	some unserved in input.unserved
	some crd in unserved.crd
	not heals(unserved, crd)
}

is_between_releases(unserved, crd) if {
	unserved.step.tool != ""
	crd.release != unserved.object.release
}

heals(unserved, _) if {
	unserved.step.retries
	unserved.reason == "crd-unordered"
}

# Argo CD goes on to later Applications while it retries this one.
heals(unserved, crd) if {
	unserved.step.retries
	unserved.step.tool == "argocd"
	unserved.reason != "crd-in-child"
	is_between_releases(unserved, crd)
}

may_exist(unserved, _) if unserved.reason != "crd-later"

may_exist(unserved, crd) if is_between_releases(unserved, crd)

because(unserved, crd) := "an upgrade does not apply crds/" if unserved.reason == "crd-not-upgraded"

else := sprintf("nothing makes it wait for %s, which brings the CRD", [order.unit(crd)]) if unserved.reason == "crd-unordered"

else := sprintf("a sync looks all kinds up before it makes %s, which brings the CRD", [order.unit(crd)]) if unserved.reason == "crd-in-child"

else := sprintf("`helmfile apply` compares all releases with the cluster before it installs %s, which brings the CRD", [order.unit(crd)]) if unserved.reason == "crd-after-diff"

else := sprintf("Terraform needs the CRD for its plan, before it applies %s", [order.unit(crd)]) if unserved.reason == "crd-after-plan"

else := sprintf("its CRD comes only later, with %s", [order.unit(crd)]) if {
	unserved.reason == "crd-later"
	crd.release != unserved.object.release
} else := "its CRD is applied only after the kind is looked up" if {
	unserved.reason == "crd-later"
}

severity(unserved, crd) := "warning" if unserved.reason == "crd-unordered"

# `helmfile sync` makes no such comparison.
else := "note" if unserved.reason == "crd-after-diff"

else := "warning" if is_between_releases(unserved, crd)

else := say.grade(unserved.step)

fix(unserved, crd) := "Set upgrade.crds to CreateReplace." if {
	unserved.reason == "crd-not-upgraded"
	unserved.step.tool == "flux"
} else := "Apply the CRD with kubectl before the upgrade, or from a release of its own." if {
	unserved.reason == "crd-not-upgraded"
} else := "Give the object the annotation argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true." if {
	unserved.reason == "crd-in-child"
} else := "Set disableValidationOnInstall: true on the release." if {
	unserved.reason == "crd-after-diff"
} else := "Apply the object with kubectl_manifest, from a chart, or from a root module that runs later." if {
	unserved.reason == "crd-after-plan"
} else := order.wait_for(unserved.step, crd) if {
	crd.release != unserved.object.release
} else := ""
