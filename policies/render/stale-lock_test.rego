package chartguard.rules.render["stale-lock_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.render["stale-lock"] as rule

finding_for(tool, file) := finding if {
	fault := object.union(sample.fault("stale-lock", "it lacks db"), {"step": {"tool": tool}, "subject": "shop", "names": [file, "db"]})
	some finding in rule.report with input as {"faults": [fault]}
}

test_argo_cd_fails if finding_for("argocd", "Chart.lock").severity == "error"

test_flux_deploys_something_else if finding_for("flux", "Chart.lock").severity == "warning"

test_helmfile_has_its_own_command if contains(finding_for("helmfile", "helmfile.lock").fix, "helmfile deps")

test_the_key_names_the_dependency if finding_for("flux", "Chart.lock").key == "db"
