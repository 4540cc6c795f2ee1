# METADATA
# title: A deployer cannot read what it is to deploy
# description: >-
#   A deployer stops before it applies anything: a path or a values file does not
#   exist, kustomize cannot build a folder, a patch finds no field, or a template fails. All that the
#   file would have led to is then not deployed, and not checked either.
# custom:
#   each: [faults]
#   severity: error
#   fix: Mend or add the file that the message names, or remove the entry that leads to it.
#   evidence: reasoned
package chartguard.rules.render.declaration

import data.chartguard.lib.order

report contains {
	"place": fault.place,
	"key": fault.subject,
	"severity": severity(fault.step),
	"message": sprintf("%s cannot deploy %s: %s", [deployer(fault.step), fault.subject, fault.cause]),
	"assumes": ["no earlier command adds files or values" | fault.step.tool in run_by_hand],
} if {
	some fault in input.faults
	fault.kind == "declaration"
}

deployer(step) := order.tool(step) if step.tool != ""

else := "kubectl"

# These run among the user's own files and flags, and the others see only the repository.
run_by_hand := {"helmfile", "terraform"}

severity(step) := "warning" if step.tool in run_by_hand

else := "error"
