package chartguard.lib.order_test

import data.chartguard.lib.order
import data.chartguard.lib.sample

test_a_unit_is_named_by_its_kind if {
	order.unit({"release": "shop"}) == `the release "shop"`
	order.unit({"release": "Kustomization/apps"}) == `the Kustomization "apps"`
}

test_the_edit_is_in_the_words_of_the_tool if {
	contains(order.wait_for(sample.flux, {"release": "db"}), "dependsOn")
	contains(order.wait_for(object.union(sample.install, {"tool": "helmfile"}), {"release": "db"}), "needs")
}
