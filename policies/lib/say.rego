# METADATA
# description: Phrases and severities that all families of rules share.
package chartguard.lib.say

name(ref) := sprintf("%s %q", [ref.kind, ref.name])

# A failure that only some future upgrade would meet is a warning.
grade(step) := "error" if step.declared

else := "warning"

refused(step) := sprintf("the %s fails", [step.action]) if step.declared

else := "the next upgrade fails"

quoted(texts) := concat(", ", [sprintf("%q", [text]) | some text in texts])
