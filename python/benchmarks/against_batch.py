"""Times 1,000 small jobs through the Python package against the command's `batch`. Run it where the wheels are."""

import contextlib
import io
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import fuelgauge

JOBS = 1000
ROUNDS = 9
SOURCES = {
    "c": '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", 2 * n); }',
    "python": "print(2 * int(input()))",
}


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(language: str, folder: Path) -> None:
    jobs: list[fuelgauge.Job] = [
        {"language": language, "source": SOURCES[language], "stdin": str(n), "answer": str(2 * n)} for n in range(JOBS)
    ]
    file = folder / "jobs.jsonl"
    file.write_text("".join(json.dumps(job) + "\n" for job in jobs))
    command: list[str | Path] = [fuelgauge.executable(), "batch", file, "--report", folder / "results.jsonl"]

    def through_command() -> None:
        subprocess.run(command, check=True, capture_output=True)

    def through_package() -> None:
        with contextlib.redirect_stderr(io.StringIO()):
            fuelgauge.batch(jobs)

    through_command()
    pairs = [(seconds(through_package), seconds(through_command)) for _ in range(ROUNDS)]
    package, alone = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"ratio: {language}: package {package:.3f} s / batch {alone:.3f} s = {package / alone:.2f} (target: 1.2)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in SOURCES:
            compare(name, Path(scratch))
