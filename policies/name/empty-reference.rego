# METADATA
# title: A reference to another object is empty
# description: >-
#   A volume, a variable, a role binding or a backend that names nothing is refused. It usually
#   comes from a toggle that is on while the value that should go with it is not set.
# custom:
#   each: [violations]
#   severity: error
#   symptom: Required value
#   fix: Set the value that holds the object's name. In the template, wrap that value in `required`.
#   evidence: proved
package chartguard.rules.name["empty-reference"]

import data.chartguard.lib.refusal

report contains refusal.finding(violation) if {
	some violation in input.violations
	violation.reason == "empty-reference"
}
