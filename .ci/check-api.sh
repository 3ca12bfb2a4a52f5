#!/usr/bin/env bash
# Checks that a program written against the last release still compiles. Run it before a release. It is apart from
# `.ci/run` because it builds its tool and both versions of the library, which takes a quarter of an hour.
set -euo pipefail
cd "$(dirname "$0")/.."

last_release=1f531a8
tools=$PWD/target/ci-tools/cargo
if [ ! -x "$tools/bin/cargo-semver-checks" ]; then
    # It runs once, so an optimized build would not pay for itself.
    cargo install --quiet --locked --debug --config profile.dev.debug=false --root "$tools" cargo-semver-checks@0.51.0
fi
PATH=$tools/bin:$PATH cargo semver-checks --baseline-rev "$last_release" --release-type patch --default-features
