# METADATA
# title: A shell script does not parse, or reads a variable in vain
# description: >-
#   The scripts of `sh -c` and of a ConfigMap's shell files are read as Bash would. An unclosed
#   block or quote stops the shell. A variable in lower case that nothing sets is empty, or an error
#   under `set -u`. Between single quotes, a variable stays text.
# custom:
#   each: [script_slips]
#   severity: warning
#   fix: >-
#     Correct that line of the script.
package chartguard.rules.wait["broken-script"]

import data.chartguard.lib.say

report contains {
	"object": slip.object,
	"path": slip.path,
	"key": concat(" ", [slip.kind, slip.variable]),
	"severity": severity(slip),
	"message": sprintf("line %d of a script in %s %s", [slip.line, say.name(slip.object), problem(slip)]),
	"fix": fixes[slip.kind],
	"also_latent": true,
} if {
	some slip in input.script_slips
}

severity(slip) := "warning" if slip.kind == "syntax"

else := "note"

problem(slip) := "does not parse" if slip.kind == "syntax"

else := "is only the name of a program, and `sh -c` does not pass the words after it on" if slip.kind == "arguments"

else := sprintf("reads $%s, which nothing sets", [slip.variable]) if slip.kind == "unset"

else := sprintf("has $%s between single quotes, where it stays text", [slip.variable])

fixes := {
	"syntax": "Close each quote and each block of the script, under every condition of the template.",
	"arguments": "Run the program without a shell, or give `sh -c` the whole line as one item.",
	"unset": "Set the variable, or read the one that the script does set.",
	"quoted": "Use double quotes around the variable.",
}
