package chartguard.rules.wait["late-dependency_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.wait["late-dependency"] as rule

need := object.union(sample.need, {"state": "late", "provider": [sample.hook("Secret", "token", "post-install")]})

test_a_post_install_hook_is_too_late if {
	some finding in rule.report with input as {"needs": [need]}
	finding.severity == "error"
	contains(finding.message, "is a post-install hook")
}

test_quiet_for_a_hook if {
	other := object.union(need, {"object": sample.hook("Job", "migrate", "pre-install")})
	count(rule.report) == 0 with input as {"needs": [other]}
}
