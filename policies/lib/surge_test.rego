package chartguard.lib.surge_test

import data.chartguard.lib.sample
import data.chartguard.lib.surge

test_an_unknown_number_of_nodes_warns if {
	surge.severity(sample.rollout) == "warning" with input as {"cluster": {"nodes": 0}}
}

test_a_spare_node_has_no_severity if {
	not surge.severity(sample.rollout) with input as {"cluster": {"nodes": 2}}
}

test_a_spare_node_does_not_help_a_pinned_pod if {
	pinned := object.union(sample.rollout, {"pinned": true})
	surge.severity(pinned) == "error" with input as {"cluster": {"nodes": 2}}
}
