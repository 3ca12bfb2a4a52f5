"""The `gauge` fixture, which fails a test whose program needs more fuel or memory than it did."""

from __future__ import annotations

import json
import re
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from ._batch import run
from ._options import RunOptions, Source
from ._results import Json, Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

UPDATE = "--fuelgauge-update"
FOLDER = "fuelgauge-baselines"
LONGEST_NAME = 80
CONDITIONS = {
    "input_sha256": "input",
    "args": "list of arguments",
    "env": "environment",
    "files_sha256": "set of files",
    "seed": "seed",
    "toolchain": "toolchain",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(UPDATE, action="store_true", help="store the figures of each `gauge` call as its baseline")


@pytest.fixture
def gauge(request: pytest.FixtureRequest) -> Gauge:
    """Like `fuelgauge.run`, but the test fails if the program does, or if its fuel or memory has risen."""
    name = request.node.nodeid.partition("::")[2]
    folder = request.path.parent / FOLDER / request.path.stem
    return Gauge(folder, _file_stem(name), is_updating=request.config.getoption(UPDATE))


def _file_stem(test: str) -> str:
    """A name that is changed to suit every file system gets a checksum, so that two tests cannot share a file."""
    plain = re.sub(r"[^a-z0-9_]+", "-", test.lower()).strip("-")[:LONGEST_NAME]
    return plain if plain == test else f"{plain}-{zlib.crc32(test.encode()):08x}"


class Gauge:
    """Each call has its own baseline: a report that `fuelgauge run --baseline` reads too."""

    def __init__(self, folder: Path, stem: str, *, is_updating: bool) -> None:
        self._folder = folder
        self._stem = stem
        self._is_updating = is_updating
        self._calls = 0

    def __call__(self, source: Source, *, allowed_rise: float = 0.0, **options: Unpack[RunOptions]) -> Result:
        """`allowed_rise` is a fraction of the baseline, such as 0.01."""
        __tracebackhide__ = True
        self._calls += 1
        file = self._folder / (f"{self._stem}.json" if self._calls == 1 else f"{self._stem}.{self._calls}.json")
        baseline = None if self._is_updating else _read_baseline(file)
        if baseline:
            model = baseline["provenance"]["cost_model"]
            if options.setdefault("cost_model", model) != model:
                pytest.fail(f"the baseline {file} is for the cost model {model}: run pytest with {UPDATE}")
        result = run(source, **options)
        if result.report is None:
            pytest.fail("`gauge` measures a plain run, without cases or a problem")
        if result.verdict != "AC":
            pytest.fail(f"{result.verdict}: {result.message}\n{result.report.compile_output or result.stderr}".strip())
        if baseline is None:
            _write_baseline(file, result.report.raw)
        elif rises := _rises(baseline, result.report.raw, allowed_rise):
            pytest.fail("; ".join(rises) + f". If that is meant, run pytest with {UPDATE}")
        return result


def _read_baseline(file: Path) -> Json:
    __tracebackhide__ = True
    if not file.exists():
        pytest.fail(f"there is no baseline {file}: run pytest with {UPDATE}, and commit that file")
    try:
        report: Json = json.loads(file.read_bytes())
        is_whole = report["fuel"] >= 0 and report["memory_bytes"] >= 0 and report["provenance"]["cost_model"]
    except (ValueError, KeyError, TypeError):
        is_whole = False
    if not is_whole:
        pytest.fail(f"the baseline {file} is not the report of a run: run pytest with {UPDATE}")
    return report


def _write_baseline(file: Path, report: Json) -> None:
    # The host's own times would change the file at every update.
    repeatable = {key: value for key, value in report.items() if key != "host"}
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(json.dumps(repeatable, indent=2).encode() + b"\n")


def _rises(before: Json, now: Json, allowed_rise: float) -> list[str]:
    """Each figure that has risen, then what else has changed and may be the cause."""
    rises = [
        f"{name} rose from {before[key]:,} to {now[key]:,} ({(now[key] - before[key]) / max(before[key], 1):+.2%})"
        for name, key in [("fuel", "fuel"), ("memory", "memory_bytes")]
        if now[key] - before[key] > allowed_rise * before[key]
    ]
    changed = [name for key, name in CONDITIONS.items() if before["provenance"].get(key) != now["provenance"].get(key)]
    return rises and rises + [f"the baseline had another {name}" for name in changed]
