#!/bin/sh
# The steps of action.yml. Inputs come in INPUT_* variables, so that none is read as script.
set -eu

cache=${CHARTGUARD_CACHE:-${RUNNER_TEMP:-}/chartguard-cache}

# `action.sh cache` tells the folder of the cache's public charts and results and, unless it is empty, a key that changes with its contents.
if [ "${1:-}" = cache ]; then
	mkdir -p "$cache/charts"
	cd "$cache/charts"
	# The shell on Windows has paths of its own, and -W gives the system's.
	echo "folder=$(pwd -W 2>/dev/null || pwd)" >>"$GITHUB_OUTPUT"
	files=$(find . \( -name '*.tgz' -o -path './results/*' \) -exec cksum {} + | LC_ALL=C sort)
	if [ -n "$files" ]; then
		echo "contents=$(printf '%s\n' "$files" | cksum | tr ' ' -)" >>"$GITHUB_OUTPUT"
	fi
	exit
fi

export CHARTGUARD_CACHE="$cache"

# Case does not matter.
case ${INPUT_FETCH:-} in
[Tt][Rr][Uu][Ee]) fetch=--fetch ;;
[Ff][Aa][Ll][Ss][Ee] | '') fetch= ;;
*) fetch=--fetch=$INPUT_FETCH ;;
esac

program=${INPUT_BINARY:-}
if [ -z "$program" ]; then
	program=$RUNNER_TEMP/chartguard-action/chartguard
	sh "$(dirname "$0")/install.sh" "$(dirname "$program")" "${ACTION_REF:-}"
fi

# Prints each line of an input that is not blank, trimmed, after a prefix.
each() {
	printf '%s\n' "$2" | sed -e 's/^[[:space:]]*//' -e 's/[[:space:]]*$//' -e '/^$/d' -e "s/^/$1/"
}

# Fetches as much of the pull request's base as it takes to find where the two have parted.
find_base() {
	for depth in 50 2147483647; do
		git merge-base "$1" HEAD >/dev/null 2>&1 && return
		shallow=
		[ "$(git rev-parse --is-shallow-repository)" = false ] || shallow=--depth=$depth
		git fetch --quiet --no-tags ${shallow:+"$shallow"} origin "+refs/heads/$GITHUB_BASE_REF:refs/remotes/$1" "$(git rev-parse HEAD)" || return
	done
	git merge-base "$1" HEAD >/dev/null
}

# A remote chart, or a file that the workflow has made, is in no commit. Some flags say themselves what to compare.
is_about_commits() {
	case "${INPUT_PATHS:-} ${INPUT_ARGS:-}" in
	*://* | *--changed-* | *--upgrade-from* | *--update-baseline* | *--repo*) return 1 ;;
	esac
	! { each '' "${INPUT_PATHS:-}" | git check-ignore --stdin >/dev/null 2>&1 || [ $? -gt 1 ]; }
}

since=${INPUT_CHANGED_SINCE:-} new_only=${INPUT_NEW_ONLY:-}
case ${INPUT_WHOLE:-} in
[Tt][Rr][Uu][Ee]) ;;
*)
	if [ -z "$since" ] && [ -n "${GITHUB_BASE_REF:-}" ] && [ "${GITHUB_EVENT_NAME:-}" = pull_request ] && is_about_commits; then
		if find_base "origin/$GITHUB_BASE_REF"; then
			since=origin/$GITHUB_BASE_REF new_only=${new_only:-true}
		else
			echo "::warning::chartguard checks everything, since it could not fetch the base of the pull request. Give actions/checkout fetch-depth: 0."
		fi
	fi
	;;
esac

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
	each --changed-since= "$since"
	each --new-only= "${since:+$new_only}"
	each --with-diff= "${since:+${INPUT_DIFF:-}}"
	each --comment= "${INPUT_COMMENT:-}"
	each --shard= "${INPUT_SHARD:-}"
	each '' "$fetch"
	each --allow-incomplete= "${INPUT_ALLOW_INCOMPLETE:-}"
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
