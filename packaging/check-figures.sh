#!/usr/bin/env bash
# Runs the tests that must come out the same on every host: golden figures, pinned modules, released bundles, judging.
#
# usage: check-figures.sh FOLDER_OF_PACKS [FLAGS_OF_CARGO]
set -euo pipefail
FUELGAUGE_PACKS=$(realpath "$1")
export FUELGAUGE_PACKS
shift
cd "$(dirname "$0")/.."

tests=(golden_figures a_nan_is_canonical bundles:: judging:: interaction:: pins::a_{c,cpp,python,javascript}_source)
cargo test --locked --test suite "$@" -- --include-ignored "${tests[@]}"
