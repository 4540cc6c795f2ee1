# METADATA
# title: The Helm versions that you deploy with apply an object and its webhook in different orders
# description: >-
#   Helm 3 applies webhook configurations and custom resources in the alphabetical order of their
#   kinds. Helm 4 applies the configurations first. An object that came before its webhook then
#   comes after it, and is defaulted or validated by it. If that makes the install fail,
#   webhook/not-ready says so.
# custom:
#   each: [differences]
#   severity: note
#   fix: >-
#     Annotate the custom resource with `helm.sh/hook: post-install`, so that it comes after the
#     webhook with every Helm version.
#     Where it is installed, first release it with helm.sh/resource-policy: keep, or Helm deletes it.
package chartguard.rules.compat.order

report contains {
	"object": array.concat(difference.object, [{}])[0],
	"path": difference.path,
	"place": difference.place,
	"chart_wide": true,
	"key": difference.code,
	"message": sprintf("%s with Helm %s, and after it with %s", [difference.detail, difference.from, difference.to]),
} if {
	some difference in input.differences
	difference.kind == "order"
}
