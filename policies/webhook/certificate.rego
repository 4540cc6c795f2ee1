# METADATA
# title: The API server does not accept a webhook's certificate
# description: >-
#   The API server calls a Service as NAME.NAMESPACE.svc, and wants a certificate for that host
#   from the CA in caBundle. The chart's own certificate may be for another name. Or it is from
#   another CA: each call of genCA makes a new one, in each template and at each upgrade.
# custom:
#   each: [broken_calls]
#   severity: warning
#   symptom: >-
#     x509: certificate is valid for other names
#   fix: >-
#     Put NAME.NAMESPACE.svc among the certificate's DNS names, and build it with the helper that
#     names the Service.
#   evidence: reasoned
package chartguard.rules.webhook.certificate

import data.chartguard.lib.call
import data.chartguard.lib.say

report contains object.union(call.finding(broken, problem(broken)), {
	"key": broken.problem,
	"assumes": [sprintf("the pods serve the certificate of %s", [say.name(broken.by[0])])],
	"symptom": symptom(broken),
	"fix": fix(broken),
}) if {
	some broken in input.broken_calls
	call.matters(broken)
}

problem(broken) := sprintf("whose certificate is not for %s.%s.svc", [broken.service, broken.namespace]) if broken.problem == "wrong-name"

else := sprintf("whose certificate is not from the CA in caBundle after %s", [say.command(broken.step)]) if {
	broken.problem == "untrusted"
}

symptom(broken) := "x509: certificate signed by unknown authority" if broken.problem == "untrusted"

else := "x509: certificate is valid for other names"

fix(broken) := "Write the Secret and caBundle in one template, from one CA. If an upgrade keeps the Secret, take caBundle from it with `lookup`." if {
	broken.problem == "untrusted"
} else := ""
