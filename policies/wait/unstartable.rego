# METADATA
# title: The kubelet refuses to start a container
# description: >-
#   The API server does not check the form of an image's name, whether runAsUser agrees with
#   runAsNonRoot, whether a process fits into its memory limit, that a command names a program, or
#   the variables of a subPathExpr. On the node, the container then never starts.
#   An image with nothing after its colon, because no tag was given, is the usual cause.
# custom:
#   each: [unstartable]
#   severity: error
#   symptom: InvalidImageName; CreateContainerConfigError
#   fix: >-
#     Write the image as REPOSITORY:TAG with both parts set; the tag can default to
#     .Chart.AppVersion. Use no capitals in the repository and no + in the tag.
#   evidence: reasoned
package chartguard.rules.wait.unstartable

import data.chartguard.lib.say
import data.chartguard.lib.stall

report contains object.union(finding(container, sprintf("has the image %q, which is not a valid name", [container.image])), {
	"symptom": "InvalidImageName",
	# A toggle may well want an image to go with it.
	"declared_only": true,
}) if {
	some container in input.unstartable
	container.cause == "image"
}

report contains object.union(finding(container, "has runAsUser 0 together with runAsNonRoot"), {
	"symptom": "CreateContainerConfigError",
	"fix": "Run the container as another user, or set runAsNonRoot to false in its own securityContext.",
}) if {
	some container in input.unstartable
	container.cause == "root"
}

report contains object.union(finding(container, "has a memory limit of less than 1 MiB"), {
	"symptom": "RunContainerError; OOMKilled",
	"fix": "Write the limit with Mi or Gi. A bare number counts bytes, and m means thousandths of a byte.",
}) if {
	some container in input.unstartable
	container.cause == "memory"
}

report contains object.union(finding(container, "has a whole command line where the program's name belongs"), {
	"symptom": "RunContainerError: executable file not found",
	"fix": "Write the program and each of its arguments as an item of its own, or run the line with [sh, -c].",
}) if {
	some container in input.unstartable
	container.cause == "command"
}

report contains object.union(finding(container, "has a subPathExpr with a variable that it does not define"), {
	"symptom": "CreateContainerConfigError: missing value",
	"fix": "Define the variable in this container's env.",
}) if {
	some container in input.unstartable
	container.cause == "sub-path"
}

finding(container, problem) := {
	"object": container.object,
	"path": container.path,
	"key": concat(" ", [container.container, container.cause]),
	"severity": severity(container),
	"message": sprintf("%s: container %q in %s %s", [outcome(container), container.container, say.name(container.object), problem]),
}

severity(container) := say.grade(container.step) if container.starts

else := "warning"

outcome(container) := stall.outcome(container) if container.starts

else := "its pods will not start"
