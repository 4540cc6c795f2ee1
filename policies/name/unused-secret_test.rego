package chartguard.rules.name["unused-secret_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.name["unused-secret"] as rule

test_the_secret_is_named if {
	unused := {"object": sample.ref("Certificate", "web"), "name": "tls", "workload": sample.ref("Deployment", "web")}
	some finding in rule.report with input as {"unused_secrets": [unused]}
	contains(finding.message, `"tls"`)
}

test_quiet_without_one if {
	count(rule.report) == 0 with input as {"unused_secrets": []}
}
