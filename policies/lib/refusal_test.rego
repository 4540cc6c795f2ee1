package chartguard.lib.refusal_test

import data.chartguard.lib.refusal
import data.chartguard.lib.sample

test_the_verdict_names_the_object_and_the_field if {
	finding := refusal.finding(sample.violation("invalid-value", "spec.selector", "is required"))
	finding.message == `the install fails: in Deployment "web", spec.selector is required`
}

test_the_cause_has_no_indexes if {
	refusal.cause({"field": "containers[1].env[12].name"}) == "containers.env.name"
}
