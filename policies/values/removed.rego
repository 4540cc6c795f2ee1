# METADATA
# title: A new version drops or refuses values that worked
# description: >-
#   Users keep their values when they upgrade. If a documented key is removed or renamed, Helm
#   takes it without a word and the setting is lost. If the schema no longer takes a value that the
#   old version offered, the upgrade is refused. This needs the old version, from --changed-since or
#   --upgrade-from. With majorMayBreak in the config, it is a note for a new major version.
# custom:
#   each: [settings]
#   severity: warning
#   about: upgrade
#   fix: Keep reading the key, or stop with `fail` and say what to set instead.
package chartguard.rules.values.removed

report contains {
	"place": setting.place,
	"key": setting.key,
	"message": sprintf("%s is no longer read, so an upgrade drops in silence what users have set there%s", [setting.key, hint(setting)]),
	"fix": fix(setting),
} if {
	some setting in input.settings
	setting.problem == "removed"
}

report contains {
	"place": setting.place,
	"key": setting.key,
	"message": sprintf("the schema refuses a value that the version before offered, so those users cannot upgrade: %s", [setting.detail]),
	"fix": sprintf("Let the schema take the old values of %s too.", [setting.key]),
} if {
	some setting in input.settings
	setting.problem == "newly-refused"
}

hint(setting) := sprintf("; it seems to be %s now", [setting.meant]) if setting.meant != ""

else := ""

fix(setting) := sprintf("Read %s as a fallback for %s, or stop with `fail` when it is set.", [setting.key, setting.meant]) if setting.meant != ""

else := ""
