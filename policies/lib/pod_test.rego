package chartguard.lib.pod_test

import data.chartguard.lib.pod
import data.chartguard.lib.sample

test_a_container_has_its_path if {
	some container in pod.containers(sample.workload("Deployment", {"initContainers": [{"name": "setup"}]}))
	container.path == ["spec", "template", "spec", "initContainers", 0]
}

test_a_service_without_a_selector_selects_nothing if {
	not pod.is_selected_by(sample.workload("Deployment", {}), sample.item("Service", "web", {"spec": {"selector": {}}}))
}

test_an_object_that_makes_no_pods_is_not_selected if {
	service := sample.item("Service", "web", {"metadata": {"labels": {"app": "web"}}, "spec": {"selector": {"app": "web"}}})
	not pod.is_selected_by(service, service)
}
