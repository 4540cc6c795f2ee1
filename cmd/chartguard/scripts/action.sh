#!/bin/sh
# The step of action.yml. Inputs come in INPUT_* variables, so that none is read as script.
set -eu

program=${INPUT_BINARY:-}
if [ -z "$program" ]; then
	program=$RUNNER_TEMP/chartguard-action/chartguard
	sh "$(dirname "$0")/install.sh" "$(dirname "$program")" "${ACTION_REF:-}"
fi

# Prints each line of an input that is not blank, trimmed, after a prefix.
each() {
	printf '%s\n' "$2" | sed -e 's/^[[:space:]]*//' -e 's/[[:space:]]*$//' -e '/^$/d' -e "s/^/$1/"
}

arguments=$(
	each --values= "${INPUT_VALUES:-}"
	each --set= "${INPUT_SET:-}"
	each --helm= "${INPUT_HELM:-}"
	each --kube-version= "${INPUT_KUBE_VERSION:-}"
	each --release-name= "${INPUT_RELEASE_NAME:-}"
	each --namespace= "${INPUT_NAMESPACE:-}"
	each --wait= "${INPUT_WAIT:-}"
	each --explore= "${INPUT_EXPLORE:-}"
	each --fail-on= "${INPUT_FAIL_ON:-}"
	each --strict= "${INPUT_STRICT:-}"
	each --config= "${INPUT_CONFIG:-}"
	each --baseline= "${INPUT_BASELINE:-}"
	each --changed-since= "${INPUT_CHANGED_SINCE:-}"
	each --shard= "${INPUT_SHARD:-}"
	each --output=sarif= "${INPUT_SARIF_FILE:-}"
	each '' "${INPUT_ARGS:-}"
	echo --
	each '' "${INPUT_PATHS:-}"
)

# Split at line ends only, and expand no pattern.
set -f
IFS='
'
status=0
# shellcheck disable=SC2086
"$program" lint --format=github --output="markdown=$GITHUB_STEP_SUMMARY" --output="counts=$GITHUB_OUTPUT" $arguments || status=$?
echo "exit-code=$status" >>"$GITHUB_OUTPUT"
exit $status
