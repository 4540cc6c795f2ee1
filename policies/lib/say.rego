# METADATA
# description: Phrases and severities that all families of rules share.
package chartguard.lib.say

name(ref) := sprintf("%s %q", [ref.kind, ref.name]) if ref.kind != ""

else := "a document without a kind"

# A failure that only a test, a rollback or some future upgrade would meet is a warning.
grade(step) := "error" if {
	step.declared
	not step.action in {"test", "rollback"}
}

else := "warning"

refused(step) := sprintf("the %s fails", [step.action]) if step.declared

else := "the next upgrade fails"

quoted(texts) := concat(", ", [sprintf("%q", [text]) | some text in texts])
