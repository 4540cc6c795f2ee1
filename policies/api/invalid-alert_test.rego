package chartguard.rules.api["invalid-alert_test"]

import data.chartguard.lib.sample
import data.chartguard.rules.api["invalid-alert"] as rule

alerts(alert) := {"objects": [sample.item("PrometheusRule", "web", {"spec": {"groups": [{"rules": [alert]}]}})]}

test_an_open_bracket_is_found if {
	count(rule.report) == 1 with input as alerts({"expr": "sum(rate(errors[5m]) > 1"})
}

test_quiet_for_a_bracket_in_a_string if {
	count(rule.report) == 0 with input as alerts({"expr": `up{job=~"a\"(,,"} == 0`, "for": "1h30m"})
}
