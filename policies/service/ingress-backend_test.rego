package chartguard.rules.service["ingress-backend_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.service["ingress-backend"] as rule

end := {"object": sample.ref("Ingress", "web"), "path": [], "name": "web", "port": "http", "service": sample.ref("Service", "web")}

test_the_missing_port_is_named if {
	some finding in rule.report with input as {"dead_ends": [end]}
	contains(finding.message, "has no port http")
}

test_quiet_about_the_port_if_the_name_is_wrong if {
	findings := rule.report with input as {"dead_ends": [object.union(end, {"name": "web-ui"})]}
	[contains(finding.message, "no port") | some finding in findings] == [false]
}
