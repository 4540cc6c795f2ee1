#!/bin/sh
# Puts into DIR the chartguard that belongs to the source tree around this script:
# the release's binary if REF is a release, else one built with Go.
#
#   install.sh DIR [REF]
#
# CHARTGUARD_RELEASES names a mirror of the release downloads.
set -eu

fail() {
	echo "chartguard: $*" >&2
	exit 2
}

[ $# -ge 1 ] || fail "usage: install.sh DIR [REF]"
mkdir -p "$1"
dir=$(cd "$1" && pwd)
source=$(cd "$(dirname "$0")/../../.." && pwd)
releases=${CHARTGUARD_RELEASES:-https://github.com/chartguard/chartguard/releases/download}

ref=${2:-}
if [ -e "$source/.git" ] && [ -z "$ref" ]; then
	ref=$(git -C "$source" describe --tags --exact-match 2>/dev/null) || ref=
fi

program=chartguard extension=tar.gz
case $(uname -s) in
Darwin) os=darwin ;;
MINGW* | MSYS* | CYGWIN*) os=windows program=chartguard.exe extension=zip ;;
*) os=$(uname -s | tr '[:upper:]' '[:lower:]') ;;
esac
case $(uname -m) in
x86_64) arch=amd64 ;;
aarch64) arch=arm64 ;;
*) arch=$(uname -m) ;;
esac
archive=chartguard_${ref#v}_${os}_$arch.$extension

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

download() {
	curl --fail --silent --show-error --location --retry 2 --output "$scratch/$1" "$releases/$ref/$1"
}

sha256() {
	if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

unpack() {
	cd "$scratch"
	grep -qxF "$(sha256 <"$archive")  $archive" checksums.txt || fail "$archive does not match checksums.txt"
	if [ $extension = zip ]; then unzip -q "$archive"; else tar -xzf "$archive"; fi
	mv -f "$program" "$dir/$program"
}

build() {
	command -v go >/dev/null || fail "Go is needed to build from source; install it, or use a release"
	echo "chartguard: building from source, which takes a few minutes the first time" >&2
	# With no REF, the program reports the commit that the go command records.
	cd "$source"
	go build -ldflags "-X main.version=$ref" -o "$dir/$program" ./cmd/chartguard
}

case $ref in
v[0-9]*.[0-9]*.[0-9]*) if download "$archive" && download checksums.txt; then unpack; else build; fi ;;
*) build ;;
esac
