"""Runs one unit test or one call, and writes the file that `toolchain/testing/outcome.rs` reads.

The module has a manifest attached, which `python/testing/mod.rs` describes. The arguments name the test.
"""

import contextlib
import json
import os
import sys
import traceback
from collections.abc import Callable
from typing import Any

import _submitted_modules
import _test_runners
import fuelgauge

MANIFEST = "/dev/module/source/fuelgauge-tests.json"
TOKEN = "/.fuelgauge-token"
OUTCOME = "/.fuelgauge-outcome"


def main() -> None:
    with open(TOKEN) as file:
        token = file.read()
    os.remove(TOKEN)
    with open(MANIFEST) as file:
        manifest = json.load(file)
    _submitted_modules.install(manifest)
    try:
        if manifest["function"]:
            fields = ["passed", "", "", "", "", call(manifest["main"], manifest["function"], token), ""]
        else:
            fields = run_test(manifest, *sys.argv[1:5])
    except MemoryError:
        raise
    except BaseException as error:
        fields = describe(error, manifest["teachers"])
    with open(OUTCOME, "w", errors="backslashreplace") as file:
        file.writelines(field.replace("\0", "\\0") + "\0" for field in [token, *fields])
    # Shutting down would take a fifth of a usual test's time, and can change nothing now.
    with contextlib.suppress(Exception):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(fields[0] != "passed")


def run_test(manifest: dict[str, Any], file: str, name: str, share: str, shares: str) -> list[str]:
    del sys.argv[1:]
    module = _submitted_modules.import_tests(file)
    known = manifest["tests"][file]
    # Once for each file is enough.
    if name == known[0] and (unknown := sorted(set(_test_runners.names_in(module, file)) - set(known))):
        return ["missing", "", "", "", "", "", f"the test {unknown[0]} is made as {file} runs, and so has no case"]
    _test_runners.run(module, file, name, slice(int(share), None, int(shares)), manifest["has_conftest"])
    return ["passed", "", "", "", "", "", ""]


def call(file: str, name: str, token: str) -> str:
    arguments = json.load(sys.stdin)
    function: Any = _submitted_modules.import_file(file)
    for part in name.split("."):
        function = getattr(function() if isinstance(function, type) else function, part)
    fuelgauge.begin(token)
    result = function(*arguments)
    fuelgauge.end(token)
    return json.dumps(result, default=as_list)


def as_list(value: Any) -> Any:
    """JSON has no sets or arrays."""
    convert: Callable[[], Any] = getattr(
        value, "tolist", lambda: sorted(value) if isinstance(value, set) else list(value)
    )
    return convert()


def describe(error: BaseException, teachers_files: list[str]) -> list[str]:
    frames = [
        (frame.f_code.co_filename.lstrip("/"), line, frame) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    frames = [frame for frame in frames if not frame[0].startswith(("dev/module/", "<"))]
    of_tests = [f"{file}:{line}" for file, line, _ in frames if file in teachers_files]
    of_submission = [f"{file}:{line}" for file, line, _ in frames if file not in teachers_files]
    places = [of_tests[-1] if of_tests else "", of_submission[-1] if of_submission else ""]
    if _test_runners.is_failure(error) and not of_submission:
        sides = _test_runners.compared_values(error)
        return ["failed", *places, "either" if sides else "", *(sides or ("", "")), str(error)]
    for file, line, frame in frames:
        print(f'  File "{file}", line {line}, in {frame.f_code.co_name}', file=sys.__stderr__)
    if isinstance(error, SystemExit):
        return ["error", *places, "", "", "", "the program exited before the test had ended"]
    return ["error", *places, "", "", "", "".join(traceback.format_exception_only(error)[-1:]).strip()]
