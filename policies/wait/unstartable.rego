# METADATA
# title: The kubelet or the container runtime refuses to start a container
# description: >-
#   The API server does not check the form of an image's name, whether runAsUser agrees with
#   runAsNonRoot, whether a process fits into its memory limit, that a command names a program, or
#   the variables of a subPathExpr. Nor does it know which mounts the runtime can make. On the node, the container then never starts.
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

report contains object.union(finding(container, refusal.problem), {"symptom": refusal.symptom, "fix": refusal.fix}) if {
	some container in input.unstartable
	refusal := refusals[container.cause]
}

refusals := {
	"root-mount": {
		"problem": "mounts a volume at /",
		"symptom": "RunContainerError: destination can't be '/'",
		"fix": "Mount the volume at a folder of its own, or one file of it with subPath.",
	},
	"nested-file": {
		"problem": "mounts a file inside a volume that the kubelet writes, which leaves only a folder for it",
		"symptom": "RunContainerError: not a directory",
		"fix": "Join both sources in one projected volume.",
	},
	"working-dir": {
		"problem": "has a workingDir that is no absolute path",
		"symptom": "RunContainerError: Cwd must be an absolute path",
		"fix": "Start the workingDir with a slash.",
	},
	"other-container": {
		"problem": "asks for the resources of a container that its pod does not have",
		"symptom": "CreateContainerConfigError: container not found",
		"fix": "Name one of the pod's containers, or leave containerName out.",
	},
	"long-variable": {
		"problem": "has a variable of 128 KiB or more",
		"symptom": "argument list too long",
		"fix": "Mount the text as a file.",
	},
}

report contains object.union(finding(container, "has a read-only volume at /run/secrets, where its account's token has to be mounted"), {
	"severity": "warning",
	"symptom": "RunContainerError: mkdir kubernetes.io: read-only file system",
	"assumes": ["/var/run is a link to /run in the image, and the account mounts its token"],
	"fix": "Mount the volume at a folder below /run/secrets.",
}) if {
	some container in input.unstartable
	container.cause == "token-mount"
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
