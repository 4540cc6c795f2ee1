# METADATA
# title: A headless Service is a NodePort or a LoadBalancer
# description: >-
#   A Service with clusterIP None has no address to forward to, so it can only be a ClusterIP. One
#   type setting that feeds both a chart's client Service and its headless one is the usual cause.
# custom:
#   each: [violations]
#   severity: error
#   symptom: may not be set to 'None' for LoadBalancer services
#   fix: >-
#     Write `type: ClusterIP` in the headless Service's template, in place of the type from the
#     values.
#   evidence: proved
package chartguard.rules.service["headless-type"]

import data.chartguard.lib.refusal

report contains refusal.finding(violation) if {
	some violation in input.violations
	violation.reason == "headless-type"
}
