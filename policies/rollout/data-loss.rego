# METADATA
# title: An upgrade deletes data, and reports success
# description: >-
#   An upgrade deletes each object that has left the manifest, which includes one whose name has
#   changed. A claim takes its volume with it, a CRD all objects of its kind, and a Namespace all
#   that is in it. A workload that gets another volume, or a renamed StatefulSet, starts with an
#   empty one. Flux and Argo CD also delete all of a release when it, or an object above it, gets
#   another name, and Flux does when its chart does.
# custom:
#   each: [deletions]
#   severity: warning
#   symptom: Helm reports success, and the data is gone
#   fix: >-
#     Keep the object under its old name. If it has to go, first release it with the annotation
#     helm.sh/resource-policy: keep, and move the data.
#   evidence: proved
package chartguard.rules.rollout["data-loss"]

import data.chartguard.lib.order
import data.chartguard.lib.say

report contains {
	"object": deletion.object,
	"path": ["metadata", "name"],
	"key": deletion.deleted.kind,
	"severity": severity(deletion),
	"message": message(deletion),
	"assumes": ["the volume's reclaim policy is Delete, which is the usual one" | deletion.deleted.kind == "PersistentVolumeClaim"; deletion.cause in {"upgrade", "renamed", "failure"}],
	"symptom": symptom(deletion.step),
	"fix": fix(deletion),
	"related": array.concat(
		[{"object": deletion.deleted, "note": "was there before"} | deletion.replaced],
		[{"object": lost, "note": "goes with it"} | some lost in array.slice(deletion.contents, 0, 3)],
	),
} if {
	some deletion in input.deletions
	not deletion.retained
	not deletion.needed
}

# Whoever removes a release may well mean its own data to go.
is_own_data(deletion) if {
	deletion.cause == "uninstall"
	deletion.step.declared
	deletion.deleted.kind == "PersistentVolumeClaim"
}

severity(deletion) := "note" if is_own_data(deletion)

else := "warning"

is_applied_without_helm(step) if step.deployer in {"argocd", "kubectl"}

symptom(step) := "no error is reported, and the data is gone" if is_applied_without_helm(step)

else := "Helm reports success, and the data is gone"

contents := {
	"PersistentVolumeClaim": "its data",
	"CustomResourceDefinition": "all objects of its kind in the cluster",
	"Namespace": "all that is in it",
}

message(deletion) := sprintf("after the renaming, %s removes %s before it deploys the new one, and deletes %s with %s", parts) if {
	deletion.cause == "renamed"
	parts := [order.tool(deletion.step), order.unit(deletion.deleted), say.name(deletion.deleted), contents[deletion.deleted.kind]]
} else := sprintf("after the failed upgrade, %s uninstalls %s to install it again, and deletes %s with its data", parts) if {
	deletion.cause == "failure"
	parts := [order.tool(deletion.step), order.unit(deletion.deleted), say.name(deletion.deleted)]
} else := sprintf("%s %s", [say.command(say.as_update(deletion.step)), loss(deletion)])

loss(deletion) := sprintf("deletes %s with %s, %s", [say.name(deletion.deleted), contents[deletion.deleted.kind], why(deletion)]) if {
	deletion.cause == "upgrade"
} else := sprintf("deletes %s with %s, which other releases still use", [say.name(deletion.deleted), contents[deletion.deleted.kind]]) if {
	deletion.cause == "uninstall"
	count(deletion.contents) > 0
} else := sprintf("deletes %s with its data", [say.name(deletion.deleted)]) if {
	is_own_data(deletion)
} else := sprintf("deletes %s with all that is in it, to create it again as a hook", [say.name(deletion.deleted)]) if {
	deletion.cause == "before-hook-creation"
	deletion.deleted.kind == "Namespace"
} else := sprintf("replaces %s by %s, which starts with empty claims and leaves the old ones behind", [say.name(deletion.deleted), say.name(deletion.object)]) if {
	deletion.cause == "unmounted"
	deletion.replaced
} else := sprintf("gives %s an empty volume in place of %s", [say.name(deletion.object), say.name(deletion.deleted)]) if {
	deletion.cause == "unmounted"
}

why(deletion) := "since it has moved from templates/ to crds/" if deletion.object.phase == "crds"

else := sprintf("and makes %s in its place", [say.name(deletion.object)]) if deletion.replaced

else := "since it has become a hook" if {
	deletion.deleted.phase != "regular"
}

else := "since it is no longer rendered"

fix(deletion) := "Set the Namespace's helm.sh/hook to pre-install alone, and its helm.sh/hook-delete-policy to hook-failed." if {
	deletion.cause == "before-hook-creation"
} else := "Keep the names that lead to the old claims, or copy the data before the upgrade." if {
	deletion.cause == "unmounted"
} else := "Set failurePolicy: abort on the HelmChart." if {
	deletion.cause == "failure"
} else := renaming[deletion.step.tool] if {
	deletion.cause == "renamed"
} else := "If the data is still wanted, back it up before this change." if {
	is_own_data(deletion)
} else := sprintf("Remove the objects that go with it first, or keep it: %s.", [against_pruning(deletion)]) if {
	deletion.cause == "uninstall"
	is_applied_without_helm(deletion.step)
} else := "Remove the objects that go with it first, or keep it: helm.sh/resource-policy: keep in a chart." if {
	deletion.cause == "uninstall"
} else := "Render the object on upgrades too, under the same name." if {
	not deletion.step.declared
} else := sprintf("Keep the object under its old name. If it has to go, first %s, and move the data.", [against_pruning(deletion)]) if {
	is_applied_without_helm(deletion.step)
} else := ""

against_pruning(deletion) := "give it the annotation argocd.argoproj.io/sync-options: Prune=false,Delete=false" if {
	deletion.step.deployer == "argocd"
} else := "give it the annotation kustomize.toolkit.fluxcd.io/prune: disabled" if {
	deletion.step.tool == "flux"
} else := "have the tool that applies it let go of it"

renaming := {
	"flux": "Keep the names. Or, in a change of its own before this one, set deletionPolicy: Orphan on a Kustomization that is to go, or give the object helm.sh/resource-policy: keep in its chart.",
	"terraform": "Keep the release's name and namespace. If only the resource's address has changed, add a moved block.",
	"fleet": "Keep the names of the release and of the bundle. Or, in a change of its own before this one, set keepResources: true.",
	"k3s": "Keep the name and the namespace. Or, in a change of its own before this one, give the object helm.sh/resource-policy: keep in its chart.",
	"argocd": "Keep the name. Or, in a change of its own before this one, take the resources finalizer off the old Application.",
}
