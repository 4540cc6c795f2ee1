package chartguard.lib.denial_test

import data.chartguard.lib.denial
import data.chartguard.lib.sample

direct := sample.violation("quota", "spec", "")

made := object.union(direct, {"tolerated": true})

test_an_object_fails_the_install_and_a_pod_stalls_it if {
	denial.finding(direct, "why").message == "the install fails: why"
	denial.finding(made, "why").message == "--wait times out: why"
	denial.subject(made) == `the pods of Deployment "web"`
}

test_doubt_and_pods_that_start_later_are_warnings if {
	denial.severity(made) == "error"
	denial.severity(object.union(made, {"starts": false})) == "warning"
	denial.severity(object.union(made, {"assumes": ["so"]})) == "warning"
}
