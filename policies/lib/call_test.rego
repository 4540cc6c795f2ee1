package chartguard.lib.call_test

import data.chartguard.lib.call
import data.chartguard.lib.sample

test_an_apiservice_always_matters if {
	api := object.union(sample.call, {"object": sample.ref("APIService", "v1.example.com"), "webhook": "", "resources": []})
	call.matters(api)
	contains(call.finding(api, "which is gone").message, `APIService "v1.example.com" calls Service "hook", which is gone`)
}

test_a_webhook_without_rules_does_not if {
	not call.matters(object.union(sample.call, {"resources": []}))
}
