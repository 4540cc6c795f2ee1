# METADATA
# description: The finding for a Service that the API server cannot call.
package chartguard.lib.call

import data.chartguard.lib.say

matters(call) if call.webhook == ""

matters(call) if {
	call.fails_closed
	count(call.resources) > 0
}

finding(call, problem) := {
	"object": call.object,
	"path": call.path,
	"message": sprintf("%s calls Service %q, %s", [caller(call), call.service, problem]),
	"related": [{"object": by, "note": "has a part in it"} | some by in call.by],
}

caller(call) := sprintf("every write to %s will fail: webhook %q", [concat(", ", array.slice(call.resources, 0, 6)), call.webhook]) if {
	call.webhook != ""
} else := sprintf("its API will be unavailable, and discovery fail with it: %s", [say.name(call.object)]) if {
	call.object.kind == "APIService"
} else := sprintf("its objects cannot be read in another version: the conversion of %s", [say.name(call.object)])
