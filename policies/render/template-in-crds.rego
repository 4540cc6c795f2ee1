# METADATA
# title: A file of crds/ holds a template action
# description: >-
#   Helm installs the files of crds/ as they are. An action in quotes is valid YAML, so its text
#   reaches the cluster, as the namespace of a conversion webhook or the name of a certificate.
# custom:
#   each: [violations]
#   severity: warning
#   fix: >-
#     Write the final text, or move the CRD to templates/.
package chartguard.rules.render["template-in-crds"]

import data.chartguard.lib.say

report contains {
	"object": violation.object,
	"path": violation.path,
	"message": sprintf("in %s, %s %s, which Helm does not run in crds/", [say.name(violation.object), violation.field, violation.detail]),
	"severity": severity(violation),
} if {
	some violation in input.violations
	violation.reason == "template-action"
}

# Helm reads neither its own annotations nor any label of what it installs from crds/.
severity(violation) := "note" if regex.match(`^metadata\.(labels|annotations\.meta\.helm\.sh)`, violation.field)

else := "warning"
