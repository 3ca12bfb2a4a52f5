#!/usr/bin/env bash
# Builds the packs of prebuilt parts, and a wheel of each. They suit every host, so a release builds them once.
# It fails unless each part has its pinned checksum.
#
# usage: build-packs.sh FUELGAUGE OUTPUT_FOLDER
set -euo pipefail
fuelgauge=$1
output=$2
packaging=$(dirname "$0")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$output" "$work/no-packs"
version=$("$fuelgauge" --version | cut -d' ' -f2)

build() {
    local name=$1
    shift
    local project=$work/$name
    local pack=$project/fuelgauge_packs/fuelgauge-$name-$version.zip
    mkdir -p "$project/fuelgauge_packs"
    FUELGAUGE_PACKS=$work/no-packs "$fuelgauge" setup "$@" --pack "$pack"
    python3 -m zipfile --extract "$pack" "$project/unpacked"
    mv "$project/unpacked/licenses" "$project"
    cp "$packaging/$name/pyproject.toml" "$project"
    echo "$version" >"$project/version.txt"
    python3 -m pip wheel --quiet --no-deps --wheel-dir "$output" "$project"
    cp "$pack" "$output"
}

build toolchains c cpp python pytest javascript
build toolchains-numpy numpy
