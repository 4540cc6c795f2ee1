# METADATA
# title: An upgrade changes a password that a volume has kept
# description: >-
#   A template that draws a value at random does so again at each upgrade. A database has stored
#   the first password in its volume, and an application has encrypted its data with the first
#   key. An uninstall deletes the Secret and leaves a StatefulSet's claims, so a reinstall does the same.
#   A value that `lookup` returns is in base64 already, so encoding it again changes it too.
# custom:
#   each: [changed_secrets]
#   severity: warning
#   symptom: password authentication failed
#   fix: >-
#     Read the Secret with `lookup`, and draw a value only if there is none.
#   evidence: reasoned
package chartguard.rules.rollout["changed-secret"]

import data.chartguard.lib.say

report contains {
	"object": changed.object,
	"path": changed.path,
	"key": "random",
	"severity": severity(changed.step),
	"fix": fix(changed.step),
	"message": sprintf("%s draws a new value for %q of %s, while the volume of %s keeps the first", [say.command(changed.step), changed.key, say.name(changed.object), say.name(keeper.object)]),
	"assumes": [sprintf("%s stores what it gets as %s, or encrypts with it", [say.name(keeper.object), keeper.name])],
	"related": [{"object": keeper.object, "note": "has a lasting volume"}],
} if {
	some changed in input.changed_secrets
	changed.change == "random"
	keepers := [other | some other in changed.keepers; regex.match(lasting, concat(" ", [other.name, changed.key]))]
	keeper := keepers[0]

	# A key store is usually built anew at each start.
	not regex.match(`(?i)store.?pass`, changed.key)
}

report contains {
	"object": changed.object,
	"path": changed.path,
	"key": changed.key,
	"message": sprintf("%s changes %q of %s to its own base64", [say.command(changed.step), changed.key, say.name(changed.object)]),
	"fix": "What `lookup` returns under data is in base64. Write it under data as it is, or apply b64dec first.",
} if {
	some changed in input.changed_secrets
	changed.change == "encoded"
}

# Most databases' charts have this at a reinstall.
severity(step) := "note" if step.action == "reinstall"

else := "warning"

fix(step) := "Give the chart the value, or a Secret of your own: under Argo CD `lookup` finds nothing." if step.deployer == "argocd"

else := "Give the Secret helm.sh/resource-policy: keep, and read it with `lookup`." if {
	step.action == "reinstall"
} else := "Give the chart the value, or a Secret of your own." if {
	step.tool != ""
} else := ""

# The names of what a program tends to store, or to encrypt with.
lasting := `(?i)passw|[-_]pass\b|encrypt|cookie|fernet|salt|(master|app).?key|secret.?key.?base|cluster.?id`
