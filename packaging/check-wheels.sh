#!/usr/bin/env bash
# Installs the wheels in a new environment, and runs the README's example and the tests of the Python package there.
#
# usage: check-wheels.sh FOLDER_OF_WHEELS [ARGUMENTS_OF_PYTEST]
set -euo pipefail
wheels=$1
shift
tests=$(dirname "$0")/../python/tests

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python3 -m venv "$work/environment"
scripts=$work/environment/bin
[ -d "$scripts" ] || scripts=$work/environment/Scripts
"$scripts/python" -m pip install --quiet "$wheels"/*.whl pandas pytest uv
"$scripts/python" -B -m pytest --quiet -p no:cacheprovider --basetemp "$work/tests" --release "$wheels" "$tests" "$@"
