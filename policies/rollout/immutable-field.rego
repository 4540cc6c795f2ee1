# METADATA
# title: An upgrade changes an immutable field
# description: >-
#   The API server refuses a change to a workload's selector, a StatefulSet's claim templates, a
#   Job's pod template, a Service's cluster IP and similar fields. Without --upgrade-from, the chart
#   is also rendered as its own next version, which reveals a version label or a random value in
#   such a field.
# custom:
#   each: [changes]
#   severity: error
#   symptom: >-
#     UPGRADE FAILED: field is immutable
#   fix: Keep the field as it is. To change it, delete the object before the upgrade, which interrupts what it does.
#   evidence: proved
package chartguard.rules.rollout["immutable-field"]

import data.chartguard.lib.say

report contains {
	"object": change.object,
	"path": change.path,
	"key": change.immutable,
	"severity": severity(change),
	"message": sprintf("%s: %s changes %s of %s%s", [say.refused(say.as_update(change.step)), cause(change.step), change.field, say.name(change.object), verdict(change)]),
	"symptom": as_printed(change.step, symptom(change)),
	"fix": fix(change),
	"assumes": ["the Job has not yet been removed by ttlSecondsAfterFinished" | change.expires],
} if {
	some change in input.changes
	not change.replaced
	not is_gone_by_then(change)
}

report contains {
	"object": change.object,
	"path": change.path,
	"key": "replaced",
	"severity": severity(change),
	"message": sprintf("%s: it replaces %s whole, which would take away the %s that the cluster has given it", [say.refused(say.as_update(change.step)), say.name(change.object), given[change.object.kind]]),
	"symptom": as_printed(change.step, "failed to replace object"),
	"fix": unforce[change.step.tool],
} if {
	some change in input.changes
	change.replaced
	not is_gone_by_then(change)
}

given := {"PersistentVolumeClaim": "volume", "Job": "selector", "Pod": "node"}

unforce := {
	"": "Upgrade without --force.",
	"flux": "Remove upgrade.force from the HelmRelease.",
	"terraform": "Remove force_update from the helm_release.",
	"fleet": "Remove helm.force and correctDrift.force from the bundle.",
	"k3s": "Upgrade without --force.",
	"helmfile": "Remove force from the release, or from helmDefaults.",
	"argocd": "Give the object the annotation argocd.argoproj.io/sync-options: Replace=false, or take Replace=true off the Application.",
}

verdict(change) := sprintf(": %s", [change.detail]) if change.detail != ""

else := sprintf(", and %s is immutable", [change.immutable])

# A Job that is removed once it has ended is seldom still there when the chart's next version comes.
is_gone_by_then(change) if {
	change.expires
	not change.step.declared
}

severity(change) := "warning" if {
	change.expires
} else := say.grade(change.step)

cause(step) := "it" if step.declared

else := "a new version of the chart"

as_printed(step, refusal) := refusal if step.deployer in {"argocd", "kubectl"}

else := concat(" ", ["UPGRADE FAILED:", refusal])

symptom(change) := "updates to statefulset spec for fields other than 'replicas', ... are forbidden" if {
	change.object.kind == "StatefulSet"
} else := "pod updates may not change fields other than ..." if {
	change.object.kind == "Pod"
} else := sprintf("%s: field is immutable", [change.immutable])

fix(change) := "Add before-hook-creation to the hook's helm.sh/hook-delete-policy." if not change.object.phase in {"regular", "crds"}

else := "Make the Job a hook, or put .Release.Revision into its name." if {
	change.object.kind == "Job"
} else := "Only the images of a Pod's containers can change. Give the Pod a new name, or replace it with a Deployment." if {
	change.object.kind == "Pod"
} else := sprintf("Remove what changes between upgrades, such as version labels, from %s.", [change.immutable]) if {
	not change.step.declared
} else := "Keep the field as it is. Deleting or renaming the object loses its data: make a second one, and move the data first." if {
	change.object.kind in {"PersistentVolumeClaim", "PersistentVolume", "CustomResourceDefinition"}
} else := "Keep the field as it is, or first delete the StatefulSet with --cascade=orphan, which keeps its pods and claims. A new name would start with empty claims." if {
	change.object.kind == "StatefulSet"
} else := ""
