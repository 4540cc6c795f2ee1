#!/bin/sh
# The pre-commit hook that runs a release's binary. On its first run it installs the one that belongs to this
# checkout, which pre-commit keeps for each rev.
set -eu

scripts=$(cd "$(dirname "$0")" && pwd)
source=$(cd "$scripts/../../.." && pwd)
program=$source/.git/chartguard-bin/chartguard

if [ ! -x "$program" ]; then
	(
		# These name the repository that is being committed to.
		unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
		# pre-commit fetches no tags, and rev may be a commit.
		commit=$(git -C "$source" rev-parse HEAD)
		tags=$(git -C "$source" ls-remote --tags origin 'v*.*.*')
		# A release sorts before its candidates.
		release=$(printf '%s\n' "$tags" | sed -n "s|^${commit}[[:space:]]*refs/tags/\([^^]*\).*|\1|p" | head -n 1)
		if [ -z "$release" ]; then
			echo "chartguard: the hook chartguard-binary needs a release as its rev; use the hook chartguard for any other" >&2
			exit 2
		fi
		sh "$scripts/install.sh" "$(dirname "$program")" "$release"
	)
fi
exec "$program" "$@"
