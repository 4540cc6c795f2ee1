# METADATA
# description: Words for the order of releases, as each tool declares it.
package chartguard.lib.order

# unit names what applies an object: a release, or a Kustomization or an Application with plain objects.
unit(ref) := sprintf("the %s %q", [parts[0], concat("/", array.slice(parts, 1, count(parts)))]) if {
	parts := split(ref.release, "/")
	count(parts) > 1
} else := sprintf("the release %q", [ref.release]) if {
	ref.release != ""
} else := "a plain manifest"

# wait_for names the edit that makes a step wait for what applies another object.
wait_for(step, other) := sprintf("Add a dependsOn for %s: to this HelmRelease, or to the Kustomization above it if the other's Kustomization has wait: true.", [unit(other)]) if {
	step.tool == "flux"
	step.deployer == "helm"
} else := sprintf("Put the object into a Kustomization of its own with a dependsOn for the one that brings %s, and give that one wait: true.", [unit(other)]) if {
	step.tool == "flux"
} else := "Give the Application a syncPolicy.retry, or a later sync wave and a health check for Applications." if {
	step.tool == "argocd"
} else := sprintf("Add %q to the release's needs, and give that one wait: true.", [other.release]) if {
	step.tool == "helmfile"
} else := sprintf("Add the resource of %s to this one's depends_on, and leave its wait on.", [unit(other)]) if {
	step.tool == "terraform"
} else := sprintf("Add the bundle of %s to this one's dependsOn.", [unit(other)]) if {
	step.tool == "fleet"
} else := sprintf("Deploy %s first, and wait for it.", [unit(other)])

tool(step) := {"flux": "Flux", "argocd": "Argo CD", "helmfile": "helmfile", "terraform": "Terraform", "fleet": "Fleet", "k3s": "k3s", "kustomize": "kustomize"}[step.tool]

# A fault in the order of two releases shows only when a tool installs both. On a cluster that runs, the other is there.
is_about_new_cluster(step, object, other) if {
	step.tool != ""
	other.release != object.release
}

new_cluster(step, object, other) := [sprintf("the cluster is built anew, or does not have %s yet", [unit(other)]) | is_about_new_cluster(step, object, other)]
