#!/usr/bin/env bash
# Builds the wheel with the command and the Python package for this host, and an archive with the same command.
# The packs must be in the output folder already.
#
# usage: build-wheel.sh OUTPUT_FOLDER [PROFILE]
set -euo pipefail
output=$1
profile=${2:-release}
packaging=$(dirname "$0")

maturin build --quiet --manifest-path "$packaging/../Cargo.toml" --profile "$profile" --out "$output"
python3 "$packaging/build_archive.py" "$output" "$(rustc --print host-tuple)"
