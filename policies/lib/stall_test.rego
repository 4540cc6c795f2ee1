package chartguard.lib.stall_test

import data.chartguard.lib.sample
import data.chartguard.lib.stall

test_an_awaited_workload_times_out if {
	stall.outcome(sample.need) == "--wait times out"
	stall.symptom(sample.need) == "context deadline exceeded"
}

test_one_that_is_not_awaited_has_no_symptom if {
	unawaited := object.union(sample.need, {"gate": {"awaited": "none"}})
	startswith(stall.outcome(unawaited), "Helm reports success")
	stall.symptom(unawaited) == ""
}
