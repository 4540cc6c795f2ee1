# METADATA
# description: Phrases and severities that all families of rules share.
package chartguard.lib.say

name(ref) := sprintf("%s %q", [ref.kind, ref.name]) if ref.kind != ""

else := "a document without a kind"

# A failure that only a test, a rollback, an uninstall or some future upgrade would meet is a warning.
grade(step) := "error" if {
	step.declared
	not step.action in {"test", "rollback"}
}

# Few install a release again after its uninstall, but Flux does so to retry.
else := "note" if {
	step.action == "reinstall"
	not step.retries
}

else := "warning"

refused(step) := sprintf("the %s fails", [step.action]) if step.declared

else := sprintf("%s fails", [command(step)])

command(step) := "the next upgrade" if {
	step.action == "upgrade"
	not step.declared
} else := "an install after an uninstall" if {
	step.action == "reinstall"
} else := sprintf("the %s", [step.action])

# as_update is for a step that changes or deletes an object. Plain objects are applied alike each time, so the action
# of their step is "install", or "uninstall" once none is left.
as_update(step) := object.union(step, {"action": "sync"}) if {
	step.action == "install"
	step.deployer == "argocd"
} else := object.union(step, {"action": "apply"}) if {
	step.action in {"install", "uninstall"}
	step.deployer == "kubectl"
} else := step

# at_most_warning is for a failure that rests on an assumption.
at_most_warning(step) := "note" if grade(step) == "note"

else := "warning"

quoted(texts) := concat(", ", [sprintf("%q", [text]) | some text in texts])

adoption := concat(" ", [
	"First give the object the label app.kubernetes.io/managed-by=Helm and the annotations meta.helm.sh/release-name",
	"and meta.helm.sh/release-namespace, or pass --take-ownership. Both keep its content.",
])

# For advice that takes an object out of the regular ones.
keep_first := "Where it is installed, first release it with helm.sh/resource-policy: keep, or Helm deletes it."

# one_of ends a fix with the valid names. With none it is empty, which leaves the rule's own fix.
one_of(start, names) := sprintf("%s: %s.", [start, concat(", ", valid)]) if {
	valid := {name | some name in names} - {""}
	count(valid) > 0
} else := ""
