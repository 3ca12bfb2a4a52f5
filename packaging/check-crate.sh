#!/usr/bin/env bash
# Installs the last commit from its packaged crate and from a git URL, and runs each outside the checkout, in an empty
# home. It is apart from `.ci/run` because it compiles the product twice more.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cargo package --quiet --locked --no-verify --target-dir "$work"
tar --extract --file "$work"/package/*.crate --directory "$work"
cd "$work"

# The dependencies that the tests have built are used again, and the product itself is built the quickest way.
quickly=(--quiet --locked --debug --target-dir "$repository/target" --config profile.dev.package.fuelgauge.opt-level=0)
cargo install "${quickly[@]}" --root from-crate --path fuelgauge-*
cargo install "${quickly[@]}" --root from-git --git "file://$repository" fuelgauge
rm -r fuelgauge-*

for installed in from-crate from-git; do
    export FUELGAUGE_HOME=$work/$installed/home
    "$installed/bin/fuelgauge" new --kind pairs "$installed/sum"
    "$installed/bin/fuelgauge" judge "$installed/sum" "$installed"/sum/submissions/accepted/*
done
