# METADATA
# title: A lock file disagrees with what it locks
# description: >-
#   Argo CD and helmfile get a chart's dependencies with `helm dependency build`, which refuses a
#   Chart.lock that is out of step with Chart.yaml. Flux goes by the lock alone, and so deploys the
#   old version. helmfile also stops if helmfile.lock has no version that a release can take.
# custom:
#   each: [faults]
#   severity: error
#   symptom: the lock file (Chart.lock) is out of sync with the dependencies file (Chart.yaml)
#   fix: Run `helm dependency update` for the chart, and commit its lock file.
#   evidence: reasoned
package chartguard.rules.render["stale-lock"]

import data.chartguard.lib.order

report contains {
	"place": fault.place,
	"key": key(fault),
	"severity": severity(fault.step),
	"message": sprintf("%s, since %s is out of date: %s", [outcome(fault), regex.replace(fault.names[0], `^.*/`, ""), fault.cause]),
	"fix": concat("", ["Run `helmfile deps`, and commit the lock file." | not is_of_chart(fault)]),
} if {
	some fault in input.faults
	fault.kind == "stale-lock"
}

is_of_chart(fault) if regex.match(`(Chart|requirements)\.lock$`, fault.names[0])

# A chart's lock is mended once for all its releases, and each release of a helmfile asks for a version of its own.
key(fault) := fault.names[1] if is_of_chart(fault)

else := concat(" ", [fault.subject, fault.names[1]])

outcome(fault) := sprintf("Flux deploys %s with other dependencies than its chart asks for", [fault.subject]) if fault.step.tool == "flux"

else := sprintf("%s cannot deploy %s", [order.tool(fault.step), fault.subject])

# Flux succeeds, and helmfile may be run with --skip-deps.
severity(step) := "error" if step.tool == "argocd"

else := "warning"
