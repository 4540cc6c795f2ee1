# METADATA
# description: Words and grades that all families of rules share.
package chartguard.lib.say

name(ref) := sprintf("%s %q", [ref.kind, ref.name])

# What fails only at the upgrade that follows some day is a warning.
grade(step) := "error" if step.declared

else := "warning"

refused(step) := sprintf("the %s fails", [step.action]) if step.declared

else := "the next upgrade fails"

quoted(texts) := concat(", ", [sprintf("%q", [text]) | some text in texts])
