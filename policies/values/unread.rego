# METADATA
# title: You set a key that nothing reads
# description: >-
#   Helm accepts any key without a warning. One that no template reads, under any values, has no
#   effect: it is misspelt, in the wrong letter case, written with dots in a file, at the wrong
#   depth, or meant for a subchart. Keys below a map that a template uses whole are not reported.
# custom:
#   each: [settings]
#   severity: warning
#   about: unread-key
#   fix: >-
#     Remove the key.
package chartguard.rules.values.unread

report contains {
	"place": setting.place,
	"key": setting.key,
	"value": setting.key,
	"message": concat("", [unread(setting), hint(setting)]),
	"fix": fix(setting),
} if {
	some setting in input.settings
	setting.problem == "unread"
	setting.by_user
}

unread(setting) := sprintf("the chart's new version no longer reads %s, so that setting is lost", [setting.key]) if setting.removed

else := sprintf("no template reads %s, so it has no effect", [setting.key])

hint(setting) := sprintf("; the chart reads %s", [setting.meant]) if setting.meant != ""

else := ", although the chart's values.yaml has it" if {
	setting.documented
}

else := ""

fix(setting) := sprintf("In a values file a dot does not nest: write %s as maps inside each other.", [setting.meant]) if setting.resembles == "dotted"

else := sprintf("A subchart reads only what is under its own name: set %s.", [setting.meant]) if {
	setting.resembles == "subchart"
}

else := sprintf("Move %s, and the keys beside it, out of %s.", [setting.meant, setting.key]) if {
	setting.resembles == "wrapped"
}

else := sprintf("Set %s.", [setting.meant]) if {
	setting.meant != ""
}

else := ""
