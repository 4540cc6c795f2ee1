# METADATA
# title: A file in a ConfigMap does not parse
# description: >-
#   Kubernetes takes any text for a key of a ConfigMap. One that is named as a file of YAML or JSON
#   and does not parse mostly stops the program that reads it. A text with the marks of another
#   template language is left alone.
# custom:
#   each: [objects]
#   kinds: [ConfigMap]
#   severity: note
#   fix: >-
#     Print the file with `chartguard render`, and mend its indentation, commas or quotes.
package chartguard.rules.render["invalid-config"]

import data.chartguard.lib.say

report contains {
	"object": item.object,
	"path": ["data", name],
	"key": name,
	"also_latent": true,
	"message": sprintf("%s in %s is not valid %s", [name, say.name(item.object), format]),
} if {
	some item in input.objects
	item.step.declared
	some name, text in item.body.data
	format := format_of(name)
	is_string(text)
	contains(text, ":")
	not has_placeholder(text)
	not parses(format, text)
}

has_placeholder(text) if {
	some mark in ["{{", "${", "{%", "<%", "$(", "%{", ": !"]
	contains(text, mark)
}

format_of(name) := "JSON" if endswith(name, ".json")

else := "YAML" if regex.match("[.]ya?ml$", name)

parses("JSON", text) if json.is_valid(text)

# Many programs allow comments in their JSON.
parses("JSON", text) if regex.match(`(?m)(^|\s)(//|/\*|#)`, text)

parses("YAML", text) if yaml.is_valid(text)
