# METADATA
# title: The chart makes a Secret that nothing uses
# description: >-
#   What a user puts into such a Secret reaches no container. This is reported if no object names
#   it, no role allows reading Secrets, and it has no label or annotation by which a controller
#   could find it. The Secret of a Certificate counts too.
# custom:
#   each: [unused_secrets]
#   absence: namespace
#   severity: note
#   about: idle-object
#   fix: >-
#     Give the Secret to a container, as a volume or as variables, under the name that it has here.
package chartguard.rules.name["unused-secret"]

report contains {
	"object": unused.object,
	"path": ["kind"],
	"also_latent": true,
	# What is left over when a thing is switched off does no harm.
	"declared_only": true,
	"message": sprintf("no pod gets the Secret %q that the chart makes, and nothing else names it", [unused.name]),
	"related": [{"object": unused.workload, "note": "does not use it"}],
} if {
	some unused in input.unused_secrets
}
