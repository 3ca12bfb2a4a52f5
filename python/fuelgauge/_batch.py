"""Jobs through one process of the command's `batch`."""

from __future__ import annotations

import base64
import collections
import contextlib
import json
import os
from collections.abc import Generator, Iterable, Mapping, Sized
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._command import Error, Process, flags
from ._options import Job, RunOptions, Source
from ._results import Json, Result
from ._sources import is_text

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

KEYS_OF_PATHS = ("path", "problem")
# One slow job does not leave the other threads idle until they have run so many more.
JOBS_AHEAD_PER_THREAD = 64
SECONDS_BEFORE_PROGRESS = 1
TYPES_OF_FIGURES = {
    "score": "Float64",
    "max_score": "Float64",
    "fuel": "Int64",
    "time_ns": "Int64",
    "memory_bytes": "Int64",
    "exit_code": "Int64",
}


class Results(list[Result]):
    """The results of a batch, in the order of its jobs."""

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each job, with the columns of `batch --csv` and `stdout`. This needs pandas."""
        import pandas

        rows = [_row(result) for result in self]
        names = ["line", "id", "verdict", *TYPES_OF_FIGURES, "message", "stdout"]
        # A figure that is missing would otherwise make floats of its whole column, and those lose digits of fuel.
        columns = {name: pandas.Series([row[name] for row in rows], dtype=TYPES_OF_FIGURES.get(name)) for name in names}
        return pandas.DataFrame(columns)


def _row(result: Result) -> Json:
    return {
        **vars(result),
        "line": result.raw["line"],
        "score": result.grade and result.grade.score,
        "max_score": result.grade and result.grade.max_score,
        "exit_code": result.report and result.report.exit_code,
        "stdout": result.stdout,
    }


class BatchError(Error):
    """A batch in which some jobs got no verdict. `results` has the others, and `failures` each cause by job number."""

    def __init__(self, results: Results, failures: dict[int, str]) -> None:
        super().__init__(results, failures)
        self.results = results
        self.failures = failures

    def __str__(self) -> str:
        number, cause = next(iter(self.failures.items()))
        others = f" (and {len(self.failures) - 1} more)" if len(self.failures) > 1 else ""
        return f"job {number}: {cause}{others}"


def run(source: Source, **options: Unpack[RunOptions]) -> Result:
    """Compiles a program, runs it, and measures it."""
    (answer,) = _answers([source], options, threads=1)
    if cause := _failure_in(answer):
        raise Error(cause)
    return Result.from_json(answer)


def batch(
    jobs: Iterable[Job | Source], *, threads: int | None = None, progress: bool = True, **shared: Unpack[RunOptions]
) -> Results:
    """Runs every job, by default one on each core at a time. Keyword arguments hold for each job that lacks the key.

    A job that fails stops nothing: `BatchError` is raised at the end, with all results.
    """
    results = Results()
    failures: dict[int, str] = {}
    with contextlib.closing(_answers(jobs, shared, threads)) as answers:
        try:
            for answer in _with_progress(answers, jobs) if progress else answers:
                if cause := _failure_in(answer):
                    failures[answer["line"]] = cause
                else:
                    results.append(Result.from_json(answer))
        except Error as failure:
            failures[len(results) + len(failures) + 1] = str(failure)
    if failures:
        raise BatchError(results, failures)
    return results


def stream(
    jobs: Iterable[Job | Source], *, threads: int | None = None, **shared: Unpack[RunOptions]
) -> Generator[Result, None, None]:
    """Like `batch`, but gives each result as it comes and keeps none. The first job that fails raises `Error`."""
    with contextlib.closing(_answers(jobs, shared, threads)) as answers:
        for answer in answers:
            if cause := _failure_in(answer):
                raise Error(f"job {answer['line']}: {cause}")
            yield Result.from_json(answer)


def _with_progress(answers: Iterable[Json], jobs: object) -> Iterable[Json]:
    from tqdm.auto import tqdm

    total = len(jobs) if isinstance(jobs, Sized) else None
    return tqdm(answers, desc="measuring", total=total, unit="job", delay=SECONDS_BEFORE_PROGRESS, leave=False)


def _failure_in(answer: Json) -> str | None:
    return answer.get("message", "the judge failed") if answer.get("verdict") == "JE" else answer.get("error")


def _answers(jobs: Iterable[Job | Source], shared: RunOptions, threads: int | None) -> Generator[Json, None, None]:
    """Jobs are taken in the caller's thread, since an iterator such as a database's cursor may work in no other."""
    if isinstance(jobs, str | os.PathLike | Mapping):
        raise TypeError("a batch takes several jobs, such as a list of them")
    most_waiting = JOBS_AHEAD_PER_THREAD * (threads or os.cpu_count() or 1)
    # For each job that has no answer yet: None if it was sent, or else the refusal that stands for its answer.
    waiting: collections.deque[Json | None] = collections.deque()
    with Process(["batch", "-", *flags({"jobs": threads})]) as process:
        for number, job in enumerate(jobs, start=1):
            try:
                process.send(_line(job, shared))
                waiting.append(None)
            except OSError as cause:
                # The command counts a blank line, so the later jobs keep their numbers.
                process.send(b"\n")
                waiting.append({"line": number, "error": f"cannot read {cause.filename}: {cause.strerror}"})
            if len(waiting) >= most_waiting:
                yield waiting.popleft() or process.receive()
        process.end_input()
        while waiting:
            yield waiting.popleft() or process.receive()
        process.wait()


def _line(job: Job | Source, shared: RunOptions) -> bytes:
    if isinstance(job, Mapping):
        given: Json = {**shared, **job}
    else:
        given = {**shared, "source" if is_text(job, shared.get("language")) else "path": job}
    keys = {
        key: os.fspath(value) if key in KEYS_OF_PATHS else value for key, value in given.items() if value is not None
    }
    return json.dumps(keys, default=_as_json).encode() + b"\n"


def _as_json(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        value = Path(value).read_bytes()
    if isinstance(value, bytes | bytearray):
        return {"base64": base64.b64encode(value).decode()}
    if isinstance(value, Mapping):
        return dict(value)
    # The numbers and arrays of NumPy, which a table of pandas is full of.
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a job cannot hold a {type(value).__name__}")
