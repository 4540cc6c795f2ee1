# METADATA
# title: The output depends on the order of a map
# description: >-
#   `keys` and `values` give a map's entries in another order at each render. As the items of a
#   list, that changes the manifest at each upgrade, which restarts pods and keeps Argo CD out of
#   sync. A `range` over the map itself is sorted.
# custom:
#   each: [settings]
#   severity: note
#   fix: >-
#     Pass the list through `sortAlpha` first.
package chartguard.rules.render["map-order"]

report contains {
	"place": setting.place,
	"key": concat(" ", [setting.key, setting.detail]),
	"message": sprintf("`%s` takes the entries of a map in a random order, so each render may differ", [setting.detail]),
} if {
	some setting in input.settings
	setting.problem == "map-order"
}
